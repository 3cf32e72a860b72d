use std::process::Command;

use serde_json::{Value, json};

use crate::program::{Folder, Outcome};

const BOMB: &str = "A bomb killed three soldiers in Kabul on Monday.";

/// The words at a span's offsets, which must also be its `text`.
#[track_caller]
fn words_at(text: &str, span: &Value) -> String {
    let [start, end] = ["start", "end"].map(|field| span[field].as_u64().unwrap() as usize);
    let words: String = text.chars().take(end).skip(start).collect();
    assert_eq!(span["text"], words);
    words
}

/// Each event of a type as "trigger role=argument ...", with only the roles named.
#[track_caller]
fn events(text: &str, document: &Value, event_type: &str, roles: &[&str]) -> Vec<String> {
    let describe = |event: &Value| {
        let arguments = event["arguments"].as_array().unwrap();
        let of_role = |&role| arguments.iter().filter(move |argument| argument["role"] == role);
        let arguments = roles.iter().flat_map(of_role);
        let arguments =
            arguments.map(|it| format!(" {}={}", it["role"].as_str().unwrap(), words_at(text, it)));
        words_at(text, &event["trigger"]) + &String::from_iter(arguments)
    };
    let all = document["events"].as_array().unwrap();
    all.iter().filter(|event| event["type"] == event_type).map(describe).collect()
}

#[test]
fn who_what_where_and_when_are_found_at_exact_offsets() {
    let text = format!("😀 Café news\r\n\r\n{BOMB}");
    let lines = Folder::with(&[("a.txt", &text)]).run("extract a.txt --format jsonl").ok().lines();
    assert_eq!((&lines[0]["id"], &lines[0]["language"]), (&json!("a.txt"), &json!("en")));
    assert_eq!(
        events(&text, &lines[0], "life.die", &["victim", "place", "time"]),
        ["killed victim=three soldiers place=Kabul time=Monday"]
    );
}

#[test]
fn the_examples_are_shown_as_readable_text() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/articles");
    let shown = Outcome::of(Folder::with(&[]).command("extract").arg(examples), "").ok().stdout;
    for expected in ["quake.txt", "disaster.earthquake", "life.die", "victim", "place", "time"] {
        assert!(shown.contains(expected), "no {expected} in {shown}");
    }
    assert!(!shown.contains('\x1b'));
}

#[test]
fn a_long_document_is_read_to_its_end() {
    let filler = (0..300).map(|number| format!("Shelf {number} of the library is made of pale oak. "));
    let text = String::from_iter(filler) + BOMB;
    let lines = Folder::with(&[("a.txt", &text)]).run("extract a.txt --format jsonl").ok().lines();
    assert_eq!(events(&text, &lines[0], "life.die", &["place"]), ["killed place=Kabul"]);
}

#[test]
fn a_result_does_not_depend_on_its_neighbours() {
    let folder = Folder::with(&[("a.txt", "Police arrested two men in Lagos."), ("b.txt", BOMB)]);
    let together = folder.run("extract a.txt b.txt --format jsonl").ok().lines();
    assert_eq!(together[1..], folder.run("extract b.txt --format jsonl").ok().lines());
}

#[test]
fn with_triggers_given_only_arguments_are_found() {
    let text = "Rebels held the town for a week. They killed civilians and injured a guard.";
    let event = json!({"type": "life.die.n/a", "trigger": {"start": 38, "end": 44}});
    let folder =
        Folder::with(&[("a.jsonl", &json!({"id": "x", "text": text, "events": [event]}).to_string())]);
    let lines = folder.run("extract a.jsonl --ontology rams --format jsonl").ok().lines();
    assert_eq!(lines[0]["events"].as_array().unwrap().len(), 1);
    assert_eq!(events(text, &lines[0], "life.die.n/a", &["victim"]), ["killed victim=civilians"]);
}

#[test]
fn a_users_own_ontology_works_with_no_training() {
    let ontology = r#"
        [types.hijacking]
        description = "Someone seizes a ship or plane by force: hijack."
        roles.hijacker = "Who hijacked it?"
    "#;
    let text = "Pirates hijacked a tanker off Somalia.";
    let folder = Folder::with(&[("a.txt", text), ("sea.toml", ontology)]);
    let lines = folder.run("extract a.txt --ontology sea.toml --format jsonl").ok().lines();
    assert_eq!(events(text, &lines[0], "hijacking", &["hijacker"]), ["hijacked hijacker=Pirates"]);
}

#[test]
fn type_and_score_filter_what_goes_to_the_output_file() {
    let folder = Folder::with(&[("a.txt", &format!("{BOMB} Police arrested two men."))]);
    let found = |options: &str| {
        let outcome = folder.run(&format!("extract a.txt --format jsonl --output out.jsonl {options}")).ok();
        assert_eq!(outcome.stdout, "");
        let document: Value = serde_json::from_str(&folder.read("out.jsonl")).unwrap();
        document["events"].as_array().unwrap().clone()
    };
    let (all, deaths) = (found(""), found("--type die"));
    assert!(all.len() > 1 && deaths.len() == 1 && deaths[0]["type"] == "life.die");
    let lowest = all.iter().map(|event| event["score"].as_f64().unwrap()).fold(1.0, f64::min);
    let triggers =
        |events: Vec<Value>| Vec::from_iter(events.into_iter().map(|event| event["trigger"].clone()));
    let sure = all.into_iter().filter(|event| event["score"] != lowest).collect();
    assert_eq!(triggers(found(&format!("--min-score {}", lowest + 0.0005))), triggers(sure));
    folder.run("extract a.txt --type life.dye").fails_with("the nearest is \"life.die\"");
}

#[test]
fn bad_inputs_are_named_and_the_rest_is_still_read() {
    let record = |id| json!({"id": id, "text": BOMB});
    let folder =
        Folder::with(&[("a.jsonl", &format!("{}\n{{\"text\": \n{}\n", record("one"), record("two")))]);
    let outcome = folder.run("extract lost.txt a.jsonl --format jsonl").fails_with("a.jsonl:2: ");
    assert!(outcome.stderr.contains("lost.txt"), "{}", outcome.stderr);
    assert_eq!(Vec::from_iter(outcome.lines().iter().map(|line| line["id"].clone())), ["one", "two"]);
}

#[test]
fn standard_input_is_text_or_records() {
    for input in [BOMB.to_owned(), json!({"id": "x", "text": BOMB}).to_string()] {
        let lines =
            Outcome::of(&mut Folder::with(&[]).command("extract - --format jsonl"), &input).ok().lines();
        assert_eq!(events(BOMB, &lines[0], "life.die", &[]), ["killed"]);
    }
}

#[test]
fn offline_works_after_a_first_run_and_otherwise_says_what_is_missing() {
    let folder = Folder::with(&[("a.txt", BOMB)]);
    let online = folder.run("extract a.txt").ok();
    let offline = |change: &dyn Fn(&mut Command) -> &mut Command| {
        let mut command = folder.command("extract a.txt");
        Outcome::of(change(command.env("HF_HUB_OFFLINE", "1").env("PIP_NO_INDEX", "1")), "")
    };
    assert_eq!(offline(&|command| command).ok().stdout, online.stdout);
    let empty = folder.path().join("empty");
    offline(&|command| command.env("EVENTLENS_CACHE", &empty).env("HF_HUB_CACHE", &empty))
        .fails_with("model.safetensors of deepset/roberta-base-squad2")
        .fails_with("help: ");
}
