use std::fs;

use serde_json::{Value, json};

use crate::editor::{Desk, Editor, plugin};
use crate::{BOMB, eventually, find, list, opened, triggered};

const FILE: &str = "eventlens-corrections.toml";

fn lines(desk: &Desk, arguments: &str) -> Vec<Value> {
    desk.run(&format!("{arguments} --format jsonl"))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The type that a command gives to "killed" in each document that has it as a trigger.
fn types(desk: &Desk, arguments: &str) -> Vec<Value> {
    lines(desk, arguments)
        .iter()
        .filter_map(|it| Some(triggered(&it["events"], "killed")?["type"].clone()))
        .collect()
}

/// Without the cards of frames, which come a moment later.
fn card(editor: &mut Editor, uri: &str, range: &Value) -> String {
    let hover = editor.at("hover", uri, range);
    let cards = hover["contents"]["value"].as_str().unwrap_or_default();
    cards[..cards.find("frame ").unwrap_or(cards.len())].trim_end().into()
}

#[test]
fn each_code_action_shows_at_once_and_can_be_undone() {
    let (desk, text) = (Desk::with(&[]), format!("{BOMB} Zorblat is tall."));
    let (mut editor, uri) = opened(&desk, json!({}), "a.txt", &text);
    let (trigger, odd, before) = (find(&text, "killed"), find(&text, "Zorblat"), editor.events(&uri));
    let steps = [
        (&odd, "Mark “Zorblat” as the role victim of “killed”", "victim: “Zorblat”", true),
        (&odd, "Remove “Zorblat” as victim of “killed”", "victim: “Zorblat”", false),
        (&trigger, "Change the type of “killed” to life.injure", "life.injure “killed” · corrected", true),
        (&trigger, "Accept life.injure", "life.injure “killed” · corrected", true),
        (&trigger, "Reject life.injure", "life.injure", false),
    ];
    let mut history = Vec::new();
    for (range, title, words, is_shown) in steps {
        history.push(card(&mut editor, &uri, &trigger));
        editor.choose(&uri, range, title);
        assert_eq!(card(&mut editor, &uri, &trigger).contains(words), is_shown, "after {title}");
    }
    for earlier in history.into_iter().rev() {
        editor.choose(&uri, &trigger, "Undo");
        assert_eq!(card(&mut editor, &uri, &trigger), earlier);
    }
    editor.choose(
        &uri,
        &json!({ "start": odd["start"], "end": odd["start"] }),
        "Mark “Zorblat” as a trigger of conflict.attack",
    );
    assert!(card(&mut editor, &uri, &odd).starts_with("conflict.attack “Zorblat”"));
    editor.choose(&uri, &odd, "Undo marking");
    assert_eq!(editor.events(&uri), before);
}

#[test]
fn an_action_for_an_older_text_is_refused() {
    let desk = Desk::with(&[]);
    let (mut editor, uri) = opened(&desk, json!({}), "a.txt", BOMB);
    let command = editor.actions(&uri, &find(BOMB, "killed"))[1]["command"].take();
    editor.edit(&uri, 2, find(BOMB, "killed"), "maimed");
    let id = editor.ask("workspace/executeCommand", command);
    assert!(editor.response(id)["error"]["message"].as_str().unwrap().contains("the text has changed"));
    assert!(!desk.path(FILE).exists());
}

#[test]
fn a_correction_overrides_the_model_everywhere_through_edits_renames_and_restarts() {
    let desk = Desk::with(&[("a.txt", BOMB)]);
    desk.run("watch --wait .");
    let (mut editor, uri) = opened(&desk, json!({}), "a.txt", BOMB);
    editor.choose(&uri, &find(BOMB, "killed"), "Change the type of “killed” to life.injure");
    assert_eq!(types(&desk, "extract a.txt"), ["life.injure"]);
    eventually(|| types(&desk, "query") == ["life.injure"]);
    drop(editor);

    desk.run("stop");
    fs::create_dir(desk.path("old")).unwrap();
    fs::remove_file(desk.path("a.txt")).unwrap();
    fs::write(desk.path("old/b.txt"), format!("Breaking news\r\n\r\n{BOMB}")).unwrap();
    assert_eq!(types(&desk, "extract ."), ["life.injure"]);
    desk.run("watch --wait .");
    eventually(|| fs::read_to_string(desk.path(FILE)).unwrap().contains("old/b.txt"));
    fs::write(desk.path("old/b.txt"), BOMB.replace("three", "at least four")).unwrap();
    eventually(|| types(&desk, "query four") == ["life.injure"]);

    fs::write(desk.path("old/b.txt"), "A flood killed five farmers in Herat on Friday.").unwrap();
    eventually(|| types(&desk, "query farmers") == ["life.die"]);
    assert!(desk.run("corrections").contains("(its text is gone)"));
    desk.run(&format!("corrections --undo {}", lines(&desk, "corrections")[0]["id"].as_str().unwrap()));
    assert_eq!(desk.run("corrections"), "");
}

#[test]
fn a_file_of_corrections_that_changes_on_disk_is_taken_up_and_never_overwritten() {
    let desk = Desk::with(&[("a.txt", BOMB)]);
    desk.run("watch --wait .");
    let (mut editor, uri) = opened(&desk, plugin(), "a.txt", BOMB);
    let reject = json!({ "path": uri, "action": "reject", "event": triggered(&editor.events(&uri), "killed").unwrap()["id"] });
    editor.request("eventlens/correct", reject);
    eventually(|| types(&desk, "query").is_empty());

    fs::write(desk.path(FILE), "format = 1\n<<<<<<< HEAD\n").unwrap();
    editor.notification("eventlens/annotations", |it| {
        it["error"].as_str().is_some_and(|it| it.contains("conflict"))
    });
    let id = editor.ask(
        "eventlens/correct",
        json!({ "path": uri, "action": "reject", "trigger": { "start": 7, "end": 13 } }),
    );
    assert!(editor.response(id)["error"]["message"].as_str().unwrap().contains("conflict"));
    let output = desk.command(env!("CARGO_BIN_EXE_eventlens")).args(["extract", "a.txt"]).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("conflict"));
    assert_eq!(fs::read_to_string(desk.path(FILE)).unwrap(), "format = 1\n<<<<<<< HEAD\n");

    fs::remove_file(desk.path(FILE)).unwrap();
    eventually(|| types(&desk, "query") == ["life.die"]);
    eventually(|| card(&mut editor, &uri, &find(BOMB, "killed")).contains("life.die"));
}

#[test]
fn a_new_model_is_taken_up_with_no_restart_and_corrections_outlast_it() {
    let text = format!("{BOMB} A flood killed five farmers in Herat on Friday.");
    let desk = Desk::with(&[]);
    let (mut editor, uri) = opened(&desk, plugin(), "a.txt", &text);
    editor.choose(&uri, &find(&text, "killed"), "Accept");

    let shipped = concat!(env!("CARGO_MANIFEST_DIR"), "/../models/weights/english");
    let mut manifest: toml::Table =
        fs::read_to_string(format!("{shipped}/model.toml")).unwrap().parse().unwrap();
    manifest.remove("ontologies");
    manifest["thresholds"]["trigger"] = 2.0.into();
    fs::create_dir(desk.path(".blind")).unwrap();
    fs::write(desk.path(".blind/model.toml"), manifest.to_string()).unwrap();
    fs::copy(format!("{shipped}/weights.safetensors"), desk.path(".blind/weights.safetensors")).unwrap();
    assert!(list(&editor.events(&uri)).len() > 1);
    editor.unread.clear();
    fs::write(desk.path("eventlens.toml"), "model = '.blind'").unwrap();
    let pushed = editor.notification("eventlens/annotations", |it| it["total"] == 1);
    assert_eq!(pushed["events"][0]["label"], "life.die ✓");
}

#[test]
fn an_unsaved_texts_correction_follows_it_into_its_file() {
    let desk = Desk::with(&[]);
    let mut editor = desk.editor(json!({}), Value::Null);
    editor.open("untitled:Untitled-1", BOMB);
    editor.events("untitled:Untitled-1");
    editor.choose("untitled:Untitled-1", &find(BOMB, "killed"), "Reject");
    fs::write(desk.path("a.txt"), BOMB).unwrap();
    assert!(types(&desk, "extract a.txt").is_empty());
    assert!(desk.run("corrections").contains("a.txt:1:8: reject life.die \"killed\""));

    editor.open(&desk.uri("a.txt"), BOMB);
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": desk.uri("a.txt") } }));
    eventually(|| fs::read_to_string(desk.path(FILE)).unwrap().contains("document = \"a.txt\""));
}

#[test]
fn one_record_of_a_collection_is_corrected_as_its_text() {
    let records =
        String::from_iter(["one", "no. 2"].map(|id| format!("{}\n", json!({ "id": id, "text": BOMB }))));
    let desk = Desk::with(&[("all.jsonl", &records)]);
    let (mut editor, uri) = (
        desk.editor(json!({}), Value::Null),
        desk.uri("all.jsonl").replace("file://", "eventlens:") + "?no.%202",
    );
    editor.open(&uri, BOMB);
    editor.events(&uri);
    editor.choose(&uri, &find(BOMB, "killed"), "Change the type of “killed” to life.injure");
    assert_eq!(types(&desk, "extract all.jsonl"), ["life.die", "life.injure"]);
    let listed = editor.request("eventlens/corrections", json!({ "path": desk.path("") }));
    assert_eq!(Vec::from_iter(list(&listed["corrections"]).iter().map(|it| &it["document"])), ["no. 2"]);
}

#[test]
fn in_a_long_document_a_rejected_copy_of_a_sentence_stays_rejected_while_typing() {
    let filler = "The 42 of it and so on and so on.\n\n".repeat(600);
    let (desk, text) = (Desk::with(&[]), format!("{BOMB}\n\n{filler}{BOMB}"));
    let (mut editor, uri) = opened(&desk, plugin(), "a.txt", &text);
    editor.choose(&uri, &find(&text, "killed"), "Reject");
    editor.edit(&uri, 2, find(&text, "The 42"), "The 43");
    editor.edit(&uri, 3, find(&text, "A"), "A");
    let is_first_death = |event: &Value| event["range"] == find(&text, "killed");
    let pushed = editor.notification("eventlens/annotations", |it| it["version"] == 3);
    assert!(!list(&pushed["events"]).iter().any(is_first_death));
    assert_eq!(
        list(&editor.events(&uri)).iter().filter(|event| event["trigger"]["text"] == "killed").count(),
        1
    );
}
