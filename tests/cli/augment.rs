use serde_json::{Value, json};

use crate::program::Folder;

fn folder() -> Folder {
    let sentences = ["Gen. Ana Ortiz took office .", "She was popular .", "Then Ortiz killed a deal ."];
    let record = json!({
        "doc_key": "one", "split": "train", "sentences": sentences.map(|it| Vec::from_iter(it.split(' '))),
        "evt_triggers": [[12, 12, [["life.die.n/a", 1.0]]]],
        "gold_evt_links": [[[12, 12], [11, 11], "evt090arg01killer"], [[12, 12], [13, 14], "evt090arg02victim"]],
    });
    Folder::with(&[("train.jsonlines", &record.to_string())])
}

/// Each argument of a RAMS record as "label: words".
fn arguments(record: &Value) -> Vec<String> {
    let tokens = serde_json::from_value::<Vec<Vec<String>>>(record["sentences"].clone()).unwrap().concat();
    let links: Vec<(Value, [usize; 2], String)> =
        serde_json::from_value(record["gold_evt_links"].clone()).unwrap();
    links
        .into_iter()
        .map(|(_, [first, last], role)| format!("{role}: {}", tokens[first..=last].join(" ")))
        .collect()
}

#[test]
fn a_swap_writes_the_corpuss_format_and_repeats_with_its_seed() {
    let folder = folder();
    let run = |seed: u64| {
        folder.run(&format!("augment train.jsonlines --strategy swap-verbose --seed {seed}")).ok()
    };
    let first = run(1);
    assert!(
        first.stderr.contains("Wrote 2 records. Mapped 1 of 1 (100.0%) events and 2 of 2"),
        "{}",
        first.stderr
    );
    for (record, id) in first.lines().iter().zip(["one-swap-verbose-1", "one-swap-verbose-2"]) {
        assert_eq!(arguments(record), ["evt090arg01killer: Ortiz", "evt090arg02victim: a deal"]);
        assert_eq!((&record["doc_key"], &record["split"]), (&json!(id), &json!("train")));
    }
    assert!(run(1).stdout == first.stdout && (2..6).any(|seed| run(seed).stdout != first.stdout));
}

#[test]
fn chains_come_from_the_resolver_or_a_file() {
    let folder = folder();
    folder.write("chains.jsonl", r#"{"doc_key": "one", "clusters": [[[6, 6], [11, 11]]]}"#);
    let killer = |options| {
        arguments(&folder.run(&format!("augment train.jsonlines {options}")).ok().lines()[0]).remove(0)
    };
    assert_eq!(killer("--strategy coref-meaningful"), "evt090arg01killer: Ana Ortiz");
    assert_eq!(killer("--strategy coref-random --chains chains.jsonl"), "evt090arg01killer: She");
    folder
        .run("augment train.jsonlines --strategy swap-plain --chains chains.jsonl")
        .fails_with("`--chains` is for");
}

#[test]
fn paraphrases_from_a_file_are_mapped_and_counted() {
    let folder = folder();
    let kept = json!({"id": "one", "sentences": ["Ortiz came to power.", "People liked her.", "A deal was killed by Ortiz."]});
    folder.write("new.jsonl", format!("{kept}\n{}", json!({"id": "one", "text": "Ortiz killed a pact."})));
    let outcome = folder.run("augment train.jsonlines --strategy paraphrase --from new.jsonl").ok();
    assert!(
        outcome.stderr.contains("1 of 2 (50.0%) events and 3 of 4 (75.0%) arguments"),
        "{}",
        outcome.stderr
    );
    let [record] = &outcome.lines()[..] else { panic!("{}", outcome.stdout) };
    assert_eq!(record["gold_evt_links"][0], json!([[12, 12], [14, 14], "evt090arg01killer"]));

    folder.write("new.jsonl", r#"{"id": "two", "text": ""}"#);
    folder
        .run("augment train.jsonlines --strategy rewrite --from new.jsonl")
        .fails_with("new.jsonl:1: the corpus has no document \"two\"");
}

#[test]
#[ignore = "needs eventlens-llm"]
fn each_event_is_tried_with_llm() {
    let folder = folder();
    for strategy in ["paraphrase", "rewrite"] {
        let options = format!("--strategy {strategy} --llm HuggingFaceTB/SmolLM2-135M-Instruct");
        let outcome = folder.run(&format!("augment train.jsonlines {options}")).ok();
        assert!(
            outcome.stderr.contains(" of 1 (") && outcome.stderr.contains(" of 2 ("),
            "{}",
            outcome.stderr
        );
        for record in outcome.lines() {
            assert_eq!(
                arguments(&record).join(", ").to_lowercase(),
                "evt090arg01killer: ortiz, evt090arg02victim: a deal"
            );
        }
    }
}
