use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::editor::{Desk, Editor, plugin, range};
use crate::{BOMB, find, list, opened};

const START: &str = "Attack 😀\r\n\r\nA bomb killed three soldiers in Kabul on Monday. भूकंप शब्द। \
    Police arrested two men\r\nin the city, and the court sentenced one of them.\n\nA flood destroyed the village.";
const PIECES: &str = "(|😀|\r\n|\n\n| |\\. |भूकंप|é| killed | Gunmen attacked the police\\. ){1,2}";

fn annotations(editor: &mut Editor, uri: &str) -> Value {
    editor.events(uri);
    let mut annotations = editor.request("eventlens/annotations", json!({ "uri": uri }));
    while annotations["complete"] == false {
        annotations = editor.request("eventlens/annotations", json!({ "uri": uri }));
    }
    annotations["events"].take()
}

/// No position lies between the two halves of a line break.
fn boundary(text: &str, pick: Index) -> usize {
    let places = (0..=text.len()).filter(|&byte| text.is_char_boundary(byte));
    *pick.get(&Vec::from_iter(
        places.filter(|&byte| !(text[..byte].ends_with('\r') && text[byte..].starts_with('\n'))),
    ))
}

/// The events of `eventlens extract`, which shares no cache with the daemon, as annotations have them.
fn fresh(desk: &Desk, texts: &[String], encoding: &str) -> Vec<Vec<Value>> {
    let records = String::from_iter(texts.iter().map(|text| format!("{}\n", json!({ "text": text }))));
    std::fs::write(desk.path("all.jsonl"), records).unwrap();
    let output = desk.run("extract all.jsonl --format jsonl --language en");
    let placed = |(line, text): (&str, &String)| {
        let byte =
            |char: &Value| text.chars().take(char.as_u64().unwrap() as usize).map(char::len_utf8).sum();
        let place = |mention: &Value| range(text, byte(&mention["start"])..byte(&mention["end"]), encoding);
        let events = serde_json::from_str::<Value>(line).unwrap()["events"].take();
        list(&events).iter().map(|event| essence(event, place(&event["trigger"]), &place)).collect()
    };
    output.lines().zip(texts).map(placed).collect()
}

fn essence(event: &Value, trigger: Value, place: &dyn Fn(&Value) -> Value) -> Value {
    let score = |it: &Value| (it["score"].as_f64().unwrap() * 1000.0).round();
    let arguments =
        list(&event["arguments"]).iter().map(|it| json!([it["role"], it["text"], place(it), score(it)]));
    json!([event["type"], trigger, score(event), Vec::from_iter(arguments)])
}

#[test]
fn edits_give_what_a_fresh_run_does_in_each_encoding() {
    let desk = Desk::with(&[("eventlens.toml", "reading.language = 'en'")]);
    for (seed, encoding) in [(1, "utf-8"), (2, "utf-16"), (3, "utf-32")] {
        let mut capabilities = plugin();
        capabilities["general"] = json!({ "positionEncodings": [encoding] });
        let (mut editor, uri) = opened(&desk, capabilities, "a.txt", START);
        assert_eq!(editor.capabilities["positionEncoding"], encoding);

        let mut runner =
            TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(seed), ..ProptestConfig::default() });
        let bursts =
            prop::collection::vec(prop::collection::vec((any::<Index>(), 0..12usize, PIECES), 1..4), 6);
        let (mut versions, mut texts, mut shown) = (vec![START.to_owned()], Vec::new(), Vec::new());
        for burst in bursts.new_tree(&mut runner).unwrap().current() {
            for (pick, length, inserted) in burst {
                let mut text = versions.last().unwrap().clone();
                let start = boundary(&text, pick);
                let end = text.floor_char_boundary(start + length);
                let end = end + usize::from(text[..end].ends_with('\r') && text[end..].starts_with('\n'));
                editor.edit(&uri, versions.len() as i32 + 1, range(&text, start..end, encoding), &inserted);
                text.replace_range(start..end, &inserted);
                versions.push(text);
            }
            let events = annotations(&mut editor, &uri);
            let events =
                list(&events).iter().map(|it| essence(it, it["range"].clone(), &|it| it["range"].clone()));
            shown.push(Vec::from_iter(events));
            texts.push(versions.last().unwrap().clone());
        }
        assert_eq!(shown, fresh(&desk, &texts, encoding), "{texts:#?}");
        assert!(shown.iter().any(|events| !events.is_empty()));

        for pushed in
            editor.unread.iter().filter(|it| it["method"] == "eventlens/annotations").map(|it| &it["params"])
        {
            let text = &versions[pushed["version"].as_u64().unwrap() as usize - 1];
            for mark in list(&pushed["events"])
                .iter()
                .flat_map(|event| list(&event["arguments"]).iter().chain([event]))
            {
                let words = mark["text"].as_str().unwrap();
                let mut starts =
                    (0..text.len()).filter(|&byte| text.get(byte..).is_some_and(|it| it.starts_with(words)));
                assert!(
                    starts.any(|start| range(text, start..start + words.len(), encoding) == mark["range"]),
                    "{mark}"
                );
            }
        }
    }
}

#[test]
fn a_request_is_never_answered_for_a_text_that_has_changed() {
    let (desk, position) = (Desk::with(&[]), find(BOMB, "killed")["start"].take());
    let (mut editor, uri) = opened(&desk, plugin(), "a.txt", BOMB);
    editor.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "eventlens": { "debounce": 60_000 } } }),
    );
    editor.edit(&uri, 2, find(BOMB, "three"), "four");
    let id =
        editor.ask("textDocument/hover", json!({ "textDocument": { "uri": uri }, "position": position }));
    editor.edit(&uri, 3, Value::Null, "It was calm.");
    assert_eq!(editor.response(id)["error"]["code"], -32801);
}

#[test]
fn a_document_that_is_opened_again_starts_afresh() {
    let (desk, text) = (Desk::with(&[]), format!("\n{BOMB}"));
    let (mut editor, uri) = opened(&desk, plugin(), "a.txt", BOMB);
    for text in [BOMB, BOMB, &text] {
        editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
        editor.open(&uri, text);
    }
    assert_eq!(editor.at("hover", &uri, &find(&text, "killed"))["range"], find(&text, "killed"));
}

#[test]
fn in_a_long_document_the_screen_comes_first() {
    let article = include_str!("../../examples/articles/quake.txt");
    let copy = |number| article.replace(" the ", &format!(" the {number} "));
    let (desk, text) = (Desk::with(&[]), String::from_iter((0..200).map(copy)) + article);
    let (mut editor, uri) = (desk.editor(plugin(), Value::Null), desk.uri("long.txt"));
    editor.open(&uri, &text);
    let screen = find(&text, article);
    editor.notify("eventlens/visibleRanges", json!({ "uri": uri, "ranges": [screen] }));
    let is_on_screen =
        |event: &&Value| event["range"]["start"]["line"].as_u64() >= screen["start"]["line"].as_u64();
    let on_screen = |pushed: &Value| list(&pushed["events"]).iter().filter(is_on_screen).count() as u64;
    let first = editor.notification("eventlens/annotations", |pushed| on_screen(pushed) > 0);
    assert!(first["complete"] == false && first["total"].as_u64() < Some(50 * on_screen(&first)), "{first}");
}
