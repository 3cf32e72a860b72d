use serde_json::{Value, json};

use crate::program::{Folder, Outcome};

fn corpus(event_type: &str) -> Folder {
    let arguments =
        json!([{"role": "victim", "start": 14, "end": 28}, {"role": "place", "start": 32, "end": 37}]);
    let event = json!({"type": event_type, "trigger": {"start": 7, "end": 13}, "arguments": arguments});
    let record = json!({"text": "A bomb killed three soldiers in Kabul.", "events": [event]});
    Folder::with(&[("corpus.jsonl", &record.to_string())])
}

/// Each question with its first answer.
fn pairs(outcome: Outcome) -> Vec<(String, Option<String>)> {
    let text = |value: &Value| value.as_str().map(String::from);
    let file = outcome.ok().lines().remove(0);
    let pairs = file["data"][0]["paragraphs"][0]["qas"].as_array().unwrap().iter();
    pairs.map(|pair| (text(&pair["question"]).unwrap(), text(&pair["answers"][0]["text"]))).collect()
}

#[test]
fn templates_ask_the_roles_of_the_ontology_that_fits() {
    let pairs = pairs(corpus("life.die").run("questions corpus.jsonl"));
    assert!(
        pairs.contains(&("Who is the victim of the event killed?".into(), Some("three soldiers".into())))
    );
    assert!(pairs.contains(&("When is the time of the event killed?".into(), None)), "{pairs:?}");
}

#[test]
fn a_corpus_with_types_of_its_own_needs_no_ontology() {
    let folder = corpus("Fatality");
    let pairs = pairs(folder.run("questions corpus.jsonl"));
    assert_eq!(pairs[1], ("Where is the place of the event killed?".into(), Some("Kabul".into())));
    folder.run("questions corpus.jsonl --ontology news").fails_with("has no type \"Fatality\"");
}

#[test]
fn what_cannot_be_asked_is_refused() {
    let folder = Folder::with(&[("plain.jsonl", r#"{"text": "Shares rose."}"#)]);
    folder.run("questions plain.jsonl").fails_with("plain.jsonl: it has no labelled arguments");
    folder.run("questions plain.jsonl --prompt {passage}").fails_with("both {passage} and {answer}");
}

#[test]
#[ignore = "needs eventlens-llm"]
fn each_argument_gets_a_question_with_llm() {
    let pairs = pairs(corpus("life.die").run("questions corpus.jsonl --method generated"));
    let answers = Vec::from_iter(pairs.iter().map(|(_, answer)| answer.as_deref()));
    assert_eq!(answers, [Some("three soldiers"), Some("Kabul")]);
    assert!(pairs[0].0 != pairs[1].0 && pairs[0].0.ends_with('?'), "{pairs:?}");
}
