use serde_json::{Value, json};

use crate::program::Folder;

fn counts(line: &Value) -> (&str, u64, u64) {
    (line["measure"].as_str().unwrap(), line["correct"].as_u64().unwrap(), line["gold"].as_u64().unwrap())
}

#[test]
fn a_rams_argument_outside_the_window_is_a_miss() {
    let far: Vec<_> = std::iter::repeat_n("pale", 200).chain(["Peru", "."]).collect();
    let record = json!({
        "doc_key": "one",
        "sentences": [["Rebels", "killed", "the", "mayor", "."], far],
        "evt_triggers": [[1, 1, [["life.die.n/a", 1.0]]]],
        "gold_evt_links": [[[1, 1], [2, 3], "evt090arg01victim"], [[1, 1], [205, 205], "evt090arg02place"]],
    });
    let folder = Folder::with(&[("dev.jsonlines", &record.to_string())]);
    let lines = folder.run("eval dev.jsonlines --format jsonl").ok().lines();
    assert_eq!(Vec::from_iter(lines.iter().map(counts)), [("arguments, trigger given", 1, 2)]);
    assert_eq!(lines[0]["recall"], 50.0);
}

#[test]
fn a_fully_labelled_corpus_is_scored_from_text_alone_too() {
    let victim = json!({"role": "victim", "start": 0, "end": 10});
    let event = json!({"type": "life.die", "trigger": {"start": 11, "end": 15}, "arguments": [victim]});
    let record = json!({"text": "Two miners died.", "events": [event]});
    let folder = Folder::with(&[("dev.jsonl", &format!("{record}\nnot a record\n"))]);
    let lines = folder.run("eval dev.jsonl --format jsonl").fails_with("dev.jsonl:2: ").lines();
    assert_eq!(
        Vec::from_iter(lines.iter().map(counts)),
        [("triggers", 1, 1), ("arguments, from text alone", 1, 1), ("arguments, trigger given", 1, 1)]
    );
    assert!(folder.run("eval dev.jsonl").stdout.contains("precision  recall     F1"));
    folder.run("eval dev.jsonl --ontology rams").fails_with("the rams ontology has no type \"life.die\"");
}

#[test]
fn int8_is_nearly_as_accurate_as_float() {
    let briefs = include_str!("../../models/recipes/data/briefs-dev.jsonl");
    let folder = Folder::with(&[("dev.jsonl", &Vec::from_iter(briefs.lines().take(30)).join("\n"))]);
    let [int8, float] = ["", "--float"].map(|flag| {
        let lines = folder.run(&format!("eval dev.jsonl --format jsonl {flag}")).ok().lines();
        lines.iter().map(|line| line["f1"].as_f64().unwrap()).sum::<f64>() / lines.len() as f64
    });
    assert!(float > 55.0 && (int8 - float).abs() < 3.0, "int8 {int8}, float {float}");
}

#[test]
fn saved_predictions_are_scored_compared_and_analysed() {
    let record = json!({
        "doc_key": "one",
        "sentences": [["Rebels", "killed", "the", "mayor", "."], ["He", "was", "old", "."]],
        "evt_triggers": [[1, 1, [["life.die.n/a", 1.0]]]],
        "gold_evt_links": [[[1, 1], [2, 3], "evt090arg01victim"]],
    });
    let folder = Folder::with(&[
        ("dev.jsonlines", &record.to_string()),
        ("other.jsonl", r#"{"doc_key": "one", "predictions": [[[1, 1], [5, 5, "victim", 1.0]]]}"#),
        ("chains.jsonl", r#"{"doc_key": "one", "clusters": [[[2, 3], [5, 5]]]}"#),
    ]);
    let eval = |options: &str| folder.run(&format!("eval dev.jsonlines {options}"));
    let json =
        eval("--save ours.jsonl --save-rams rams.jsonl --against other.jsonl --analysis json").ok().stdout;
    let analysis: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(
        (&analysis["comparison"]["wins"], &analysis["distances"][0]["correct"]),
        (&json!(1), &json!(1))
    );
    assert!(
        ["model", "corpus"].iter().all(|it| analysis["origin"][it]["sha256"].as_str().unwrap().len() == 64)
    );
    for saved in ["ours.jsonl", "rams.jsonl"] {
        let lines = eval(&format!("--predictions {saved} --format jsonl")).ok().lines();
        assert_eq!(Vec::from_iter(lines.iter().map(counts)), [("arguments, trigger given", 1, 1)]);
    }
    let lines = eval("--predictions other.jsonl --chains chains.jsonl --format jsonl").ok().lines();
    assert_eq!(
        Vec::from_iter(lines.iter().map(counts)),
        [("arguments, trigger given", 0, 1), ("the same, by coreference", 1, 1)]
    );
    assert!(eval("--predictions other.jsonl --analysis html").ok().stdout.contains("<h3>wrong span: 1"));
    eval("--save dev.jsonlines").fails_with("this is one of the inputs");
    folder.write("squad.json", r#"{"data": []}"#);
    folder.run("eval squad.json --predictions other.jsonl").fails_with("need a corpus of events");
}
