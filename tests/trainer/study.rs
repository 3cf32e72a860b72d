//! A study runs `eventlens` too, which `cargo test --workspace` builds beside the trainer.

use std::path::Path;

use eventlens_train::recipe::Recipe;
use serde_json::Value;

use crate::workshop::{Workshop, bytes, corpus, log};

const PAPER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../recipes/paper");

/// The committed small study, on the tiny model and its corpus.
fn tiny_study(more: &str) -> Workshop {
    let workshop = Workshop::new();
    workshop.write("other.jsonl", corpus(3, 6, 1));
    let recipe = format!(
        "extends = '{PAPER}/small.toml'
        train = [{{ path = 'train.jsonl', ontology = 'tiny.toml', only = 'arguments', first = 8 }}]
        dev = [{{ path = 'other.jsonl', ontology = 'tiny.toml', only = 'arguments', first = 4 }}]
        base = {{ model = 'base', tokenizer = 'base' }}
        design = {{ shared_layers = 1, words_before = 70, words_after = 50 }}
        settings = {{ rank = 2, epochs = 2, frozen_layers = 1 }}
        {more}"
    );
    workshop.write("study.toml", recipe);
    workshop
}

fn rows(workshop: &Workshop) -> Vec<Value> {
    let mut results: Value =
        serde_json::from_slice(&bytes(&workshop.path("runs/study/results.json"))).unwrap();
    serde_json::from_value(results["rows"].take()).unwrap()
}

#[test]
fn rows_build_on_each_other_over_several_seeds_and_a_second_run_repeats_nothing() {
    let workshop = tiny_study(
        "study.blends = [0.2, 0.6]
        study.rows.generated.questions = 'template'
        study.rows.best.on = ['generated', 'swap-verbose', 'coref-random']
        study.rows.wikievents.corpus = { path = 'other.jsonl', ontology = 'tiny.toml' }",
    );
    let run = || {
        let output = workshop.command("study.toml --seeds 2 --row wikievents,ace,packed").output().unwrap();
        let [table, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(output.status.success(), "{log}");
        (table, log)
    };
    let (table, _) = run();
    for part in ["deviation", "42.58", "ace was not run: ace/train", "coref-random was not run: no record"] {
        assert!(table.contains(part), "{table}");
    }
    let rows = rows(&workshop);
    let row = |name: &str| rows.iter().find(|it| it["row"] == name).unwrap();
    let training = |name, seed: usize| &row(name)["runs"][seed]["model"]["training"];
    let blends = |name| {
        Vec::from_iter(
            training(name, 0)["keys"]["train"].as_array().unwrap().iter().map(|it| it["blend"].clone()),
        )
    };
    assert_eq!(blends("swap-verbose"), [1.0.into(), 1.0.into(), row("swap-verbose")["blend"].clone()]);
    assert_eq!(blends("wikievents"), [blends("best"), vec![row("wikievents")["blend"].clone()]].concat());
    assert_eq!([&training("packed", 0)["seed"], &training("packed", 1)["seed"]], [1, 2]);
    assert!(training("packed", 0)["keys"]["design"].is_null() && row("packed")["test"]["p"].is_f64());

    let (again, log) = run();
    assert!(again == table && !log.contains("Row "), "{log}");
}

#[test]
#[ignore = "needs eventlens-llm"]
fn the_rows_that_prompt_run_with_llm() {
    let workshop = tiny_study(
        "study.rows.paraphrase = { on = [], corpus = { path = 'other.jsonl', ontology = 'tiny.toml', first = 3 } }
        study.rows.zero-shot.options = ['--limit', '1']",
    );
    let log = log(workshop.command("study.toml --row paraphrase,zero-shot"), true);
    assert!(log.contains(" records. Mapped "), "{log}");
    let rows = rows(&workshop);
    assert!(rows.iter().any(|it| it["row"] == "zero-shot: free, lenient" && it["published"] == 24.0));
}

#[test]
fn mistakes_in_a_study_are_named_before_any_training() {
    for (more, arguments, message) in [
        ("", "--row swap-plian", "the nearest is \"swap-plain\""),
        (
            "study.rows.template.on = ['best']",
            "",
            "row template is `on` \"best\", which is not a trained row above",
        ),
        ("study.rows.mine.agument = 'swap-plain'", "", "study.toml:7: unknown field `agument`"),
    ] {
        let workshop = tiny_study(more);
        let log = log(workshop.command(&format!("study.toml {arguments}")), false);
        assert!(log.contains(message) && !workshop.path("runs").exists(), "{log}");
    }
}

#[test]
fn the_papers_recipes_share_their_rows() {
    for (name, model) in
        [("base", "roberta-base"), ("large", "roberta-large"), ("small", "tinyroberta-squad2")]
    {
        let recipe = Recipe::read(&Path::new(PAPER).join(name).with_extension("toml"), None).unwrap();
        let study = recipe.study.unwrap().narrowed(&[]).unwrap();
        let published =
            study.rows.values().filter(|row| row.published.contains_key(study.published.as_ref().unwrap()));
        assert_eq!((published.count(), study.rows.len()), (14, 15));
        assert!(recipe.base.unwrap().model.ends_with(model) && !recipe.design.unwrap().asking.is_packed());
    }
}
