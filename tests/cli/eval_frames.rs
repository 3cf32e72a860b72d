use serde_json::{Value, json};

use crate::program::Folder;

const QUAKE: &str = "An earthquake killed three people in Kabul on Monday.";

fn folder() -> Folder {
    let quake = json!({"file": "quake.txt", "event_type": "earthquake", "aggregated": {"time": "on Monday", "place": "Kabul"}});
    let shares = json!({"text": "Shares in the bank rose.", "event_type": null, "aggregated": {}});
    Folder::with(&[("texts/quake.txt", QUAKE), ("frames.jsonl", &format!("{quake}\n{shares}\n"))])
}

fn rouge_l(line: &Value) -> f64 {
    line["rouge_l"].as_f64().unwrap()
}

#[test]
fn frames_are_scored_over_all_roles_and_over_filled_ones() {
    let lines = folder().run("eval frames.jsonl --texts texts --bertscore none --format jsonl").ok().lines();
    let counts = Vec::from_iter(
        lines.iter().map(|it| json!([it["language"], it["roles"], it["values"], it["type_accuracy"]])),
    );
    assert_eq!(counts, [json!(["en", "all", 12, 100.0]), json!(["en", "filled", 2, 100.0])]);
    // The casualties are not labelled, so one of twelve roles is wrong.
    assert!((60.0..92.0).contains(&rouge_l(&lines[0])) && rouge_l(&lines[1]) > 60.0, "{lines:?}");
    assert!(lines[0]["bert_score"].is_null());
}

#[test]
fn a_record_without_its_text_is_named_and_the_rest_are_scored() {
    let outcome = folder().run("eval frames.jsonl --bertscore none").fails_with("frames.jsonl:1: quake.txt");
    assert!(outcome.stdout.contains("en        all       100.0"), "{}", outcome.stdout);
}

#[test]
fn several_models_give_a_matrix() {
    let outcome =
        folder().run("eval frames.jsonl --texts texts --bertscore none --model english --model english").ok();
    let lines = Vec::from_iter(outcome.stdout.lines());
    assert!(lines[0].starts_with("ROUGE-L, all roles") && lines[0].ends_with(" en"), "{lines:?}");
    assert!(lines[1].starts_with("english") && lines[1] == lines[2], "{lines:?}");
}

/// This encoder is the base of the multilingual model, so it needs no download of its own.
#[test]
fn bert_score_gives_credit_for_other_words() {
    let encoder =
        "--bertscore sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --bertscore-layer 1";
    let lines =
        folder().run(&format!("eval frames.jsonl --texts texts --format jsonl {encoder}")).ok().lines();
    let bert_score = lines[0]["bert_score"].as_f64().unwrap();
    assert!(rouge_l(&lines[0]) < bert_score && bert_score < 100.0, "{lines:?}");
}

#[test]
fn a_squad_file_is_scored_by_its_answered_questions() {
    let answered = json!({"id": "1", "question": "Where was the earthquake?", "answers": [{"text": "Kabul", "answer_start": 37}]});
    let open = json!({"id": "2", "question": "Why?", "answers": []});
    let file = json!({"data": [{"paragraphs": [{"context": QUAKE, "qas": [answered, open]}]}]});
    let folder = Folder::with(&[("qa.json", &file.to_string())]);
    let lines = folder.run("eval qa.json --format jsonl").ok().lines();
    assert!(lines[0]["questions"] == 1 && lines[0]["f1"].as_f64().unwrap() > 40.0, "{lines:?}");
    folder.run("eval qa.json --model a --model b").fails_with("only on labelled frames");
}
