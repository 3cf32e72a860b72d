use serde_json::{Value, json};

use crate::editor::{Desk, plugin, range};
use crate::{BOMB, eventually, find, list, opened};

const REPORT: &str = "Officials blamed the rebels.\r\n😀 A bomb killed three\r\nsoldiers in Kabul on Monday.";

fn modern() -> Value {
    json!({
        "workspace": { "semanticTokens": { "refreshSupport": true }, "inlayHint": { "refreshSupport": true } },
        "textDocument": {
            "semanticTokens": { "requests": {}, "tokenTypes": [], "tokenModifiers": [], "formats": [] },
            "hover": { "contentFormat": ["markdown"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        },
    })
}

#[test]
fn an_event_is_shown_in_every_standard_way() {
    let desk = Desk::with(&[]);
    let (mut editor, uri) = opened(&desk, modern(), "new report.txt", REPORT);
    let (trigger, document) = (find(REPORT, "killed"), json!({ "textDocument": { "uri": uri } }));
    editor.choose(&uri, &find(REPORT, "rebels"), "Mark “rebels” as the role killer of “killed”");
    editor.choose(&uri, &find(REPORT, "killed three\r\nsoldiers"), "Accept life.die");
    editor.choose(
        &uri,
        &find(REPORT, "three\r\nsoldiers"),
        "Mark “three soldiers” as the role victim of “killed”",
    );

    let card = editor.at("hover", &uri, &trigger);
    let text = card["contents"]["value"].as_str().unwrap();
    assert!(
        text.starts_with("**life.die** `killed`") && text.contains("- victim: `three soldiers` · 1.00"),
        "{text}"
    );
    assert_eq!(card["range"], trigger);
    assert_eq!(editor.at("hover", &uri, &find(REPORT, "😀")), Value::Null);

    let (mut tokens, mut line, mut column) = (Vec::new(), 0, 0);
    let data = editor.request("textDocument/semanticTokens/full", document.clone())["data"].take();
    for token in serde_json::from_value::<Vec<usize>>(data).unwrap().chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let units = Vec::from_iter(REPORT.lines().nth(line).unwrap().encode_utf16());
        let kind = &editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"][token[3]];
        tokens.push(format!(
            "{} {}",
            kind.as_str().unwrap(),
            String::from_utf16(&units[column..][..token[2]]).unwrap()
        ));
    }
    assert!(tokens.join("|").contains("event killed|parameter three|parameter soldiers"), "{tokens:?}");

    let all = json!({ "textDocument": { "uri": uri }, "range": range(REPORT, 0..REPORT.len(), "utf-16") });
    let hints = editor.request("textDocument/inlayHint", all);
    let hint = |words| {
        list(&hints).iter().find(|it| it["position"] == find(REPORT, words)["end"]).unwrap()["label"]
            .to_string()
    };
    assert!(hint("killed").contains("life.die ✓") && hint("soldiers").contains("victim"), "{hints}");

    let has = |found: Value, words| list(&found).iter().any(|it| it["range"] == find(REPORT, words));
    assert!(has(editor.at("documentHighlight", &uri, &trigger), "rebels"));
    assert!(has(editor.at("definition", &uri, &trigger), "rebels"));
    assert!(has(editor.at("definition", &uri, &find(REPORT, "rebels")), "killed"));

    let outline = editor.request("textDocument/documentSymbol", document);
    let symbol = list(&outline).iter().find(|it| it["selectionRange"] == trigger).unwrap();
    assert!(list(&symbol["children"]).iter().any(|it| it["name"] == "killer" && it["detail"] == "rebels"));

    editor.notification("workspace/semanticTokens/refresh", |_| true);
    editor.notification("workspace/inlayHint/refresh", |_| true);
    assert!(!editor.unread.iter().any(|it| it["method"] == "textDocument/publishDiagnostics"));
}

#[test]
fn a_plain_editor_gets_hints_as_diagnostics_and_markdown_is_prose_only() {
    let (desk, text) = (Desk::with(&[]), format!("```\nA flood killed two farmers.\n```\n\n{BOMB}"));
    let (mut editor, uri) = opened(&desk, json!({}), "a.md", &text);
    let published = editor.notification("textDocument/publishDiagnostics", |_| true);
    let diagnostics = list(&published["diagnostics"]);
    assert!(diagnostics.iter().all(|it| it["severity"] == 4 && it["range"]["start"]["line"] == 4));
    assert!(diagnostics.iter().any(|it| it["message"].as_str().unwrap().starts_with("life.die")));
    assert_eq!(published["version"], 1);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    editor.notification("textDocument/publishDiagnostics", |it| it["diagnostics"] == json!([]));
}

#[test]
fn a_documents_markup_stays_text_in_a_hover() {
    let (desk, text) = (Desk::with(&[]), format!("{BOMB} `[x](command:y)` <b>"));
    let (mut editor, uri) = opened(&desk, modern(), "a.txt", &text);
    editor.choose(
        &uri,
        &find(&text, "`[x](command:y)` <b>"),
        "Mark “`[x](command:y)` <b>” as the role victim of “killed”",
    );
    let card = editor.at("hover", &uri, &find(&text, "killed"));
    assert!(card["contents"]["value"].as_str().unwrap().contains("`'[x](command:y)' <b>`"), "{card}");
}

#[test]
fn searches_cover_watched_folders_and_an_open_buffer_wins() {
    let other = "Earlier news.\n😀 A flood killed three soldiers in Herat on Friday.";
    let desk = Desk::with(&[("a.txt", BOMB), ("b.txt", other)]);
    desk.run("watch --wait .");
    let text = format!("\n\n{BOMB}");
    let (mut editor, uri) = opened(&desk, modern(), "a.txt", &text);
    let references = editor.at("references", &uri, &find(&text, "killed"));
    assert!(
        list(&references).contains(&json!({ "uri": desk.uri("b.txt"), "range": find(other, "killed") })),
        "{references}"
    );
    assert!(!list(&references).contains(&json!({ "uri": uri, "range": find(&text, "killed") })));

    let mut deaths = |query| {
        let symbols = editor.request("workspace/symbol", json!({ "query": query }));
        let deaths =
            list(&symbols).iter().filter(|it| it["name"].as_str().unwrap().starts_with("killed: life.die"));
        Vec::from_iter(deaths.map(|it| it["location"]["range"].clone()))
    };
    assert_eq!(deaths("die"), [find(&text, "killed"), find(other, "killed")]);
    assert_eq!(deaths("kabul"), [find(&text, "killed")]);
    assert_eq!(deaths("herat \"flood"), [find(other, "killed")]);
}

#[test]
fn the_daemons_api_answers_on_the_same_connection() {
    let desk = Desk::with(&[]);
    let (mut editor, uri) = opened(&desk, plugin(), "a.txt", BOMB);
    editor.edit(&uri, 7, range(BOMB, 0..0, "utf-16"), "😀 ");
    let document = editor.request("eventlens/document", json!({ "path": uri }));
    let event = crate::triggered(&document["events"], "killed").unwrap();
    assert_eq!((&document["version"], &event["trigger"]["start"]), (&json!(7), &json!(10)));

    let id = editor.ask("eventlens/hello", json!({ "offsets": "utf-8" }));
    assert!(editor.response(id)["error"]["message"].as_str().unwrap().contains("utf-16"));
    let id = editor.ask("eventlens/query", json!({ "wrods": "x" }));
    assert_eq!(editor.response(id)["error"]["code"], -32602);

    editor.request("eventlens/openBuffer", json!({ "uri": "mine", "version": 1, "text": BOMB }));
    editor.notification("eventlens/bufferEvents", |it| it["uri"] == "mine");
    editor.request("eventlens/subscribe", json!({}));
    editor.request("eventlens/watch", json!({ "path": desk.path("") }));
    std::fs::write(desk.path("b.txt"), BOMB).unwrap();
    editor.notification("eventlens/changed", |it| it["path"] == json!(desk.path("b.txt")));
}

#[test]
fn new_settings_of_the_folder_reach_an_open_buffer() {
    let desk = Desk::with(&[("mine.toml", "[types.death]\ndescription = 'Someone dies or is killed.'")]);
    let (mut editor, uri) = opened(&desk, plugin(), "a.txt", BOMB);
    std::fs::write(desk.path("eventlens.toml"), "ontology = 'mine.toml'").unwrap();
    eventually(|| {
        let annotations = editor.request("eventlens/annotations", json!({ "uri": uri }));
        list(&annotations["events"]).iter().all(|event| event["type"] == "death")
    });
}

#[test]
fn a_hover_names_a_pronoun() {
    let (desk, text) = (Desk::with(&[]), format!("Gen. Ana Ortiz smiled. She waved. {BOMB}"));
    let (mut editor, uri) = opened(&desk, modern(), "a.txt", &text);
    editor.choose(&uri, &find(&text, "She"), "Mark “She” as the role killer of “killed”");
    eventually(|| {
        editor.at("hover", &uri, &find(&text, "killed")).to_string().contains("`She` (`Ana Ortiz`)")
    });
}
