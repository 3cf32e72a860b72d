use std::io::{BufRead, BufReader};
use std::process::Stdio;

use eventlens_network::files::Weights;

use crate::workshop::{NEW_MODEL, TRIGGER_LAYER, Workshop, bytes, corpus, log};

const TEXT: &str = "farmers paid rebels in accra.\n\nminers attacked police in lima.";

const EVENTS: [&str; 2] = [
    "pay paid attacker=farmers target=rebels place=accra",
    "attack attacked attacker=miners target=police place=lima",
];

#[test]
fn an_adapter_is_trained_exported_and_used_and_training_can_go_on_from_it() {
    let workshop = Workshop::new();
    log(workshop.recipe("first", NEW_MODEL, "epochs = 8, patience = 8, learning_rate = 4e-3"), true);
    assert_eq!(workshop.extract("first", TEXT), EVENTS);
    assert!(!workshop.path("first/checkpoint.safetensors").exists());

    let second =
        log(workshop.recipe("second", "start_from = 'first'", "epochs = 2, frozen_layers = 1"), true);
    let before = second.split_once("Before training: dev F1 ").unwrap().1.split(',').next().unwrap();
    assert!(before.parse::<f64>().unwrap() > 95.0, "{second}");
    assert_eq!(workshop.extract("second", TEXT), EVENTS);
}

#[test]
fn trigger_layers_are_added_and_trained_apart_and_later_stages_keep_them() {
    let workshop = Workshop::new();
    log(workshop.recipe("first", NEW_MODEL, "epochs = 8, patience = 8, learning_rate = 4e-3"), true);
    let stage = |design: &str| {
        let recipe = format!(
            "start_from = 'first'
            {design}
            train = [{{ path = 'train.jsonl', ontology = 'tiny.toml', only = 'triggers' }}]
            settings = {{ frozen_layers = 2, batch_pieces = 200 }}"
        );
        workshop.write("second.toml", recipe);
        workshop.command("second.toml --output second")
    };
    let refusal = log(stage(&TRIGGER_LAYER.replace("= 1,", "= 2,")), false);
    assert!(refusal.contains("2 `trigger_layers` are more than the base's 3 layers"), "{refusal}");
    log(stage(TRIGGER_LAYER), true);
    assert_eq!(workshop.extract("second", TEXT), EVENTS);

    let tensor = |model: &str, stack: &str| {
        let model = workshop.model(model);
        let weights = Weights::open(&workshop.path("base/model.safetensors"), Some(&model.weights)).unwrap();
        weights.merged(&format!("encoder.{stack}.2.output.dense.weight")).unwrap()
    };
    assert_eq!(tensor("second", "layer"), tensor("first", "layer"));
    assert_ne!(tensor("second", "trigger_layer"), tensor("first", "trigger_layer"));

    let wider = "start_from = 'second'\ndesign = { shared_layers = 2, words_before = 90, words_after = 50 }";
    log(workshop.recipe("third", wider, "epochs = 1"), true);
    assert_eq!(workshop.model("third").manifest.design.trigger_layers, 1);
}

#[test]
fn all_weights_can_be_trained() {
    let workshop = Workshop::new();
    log(
        workshop.recipe("full", NEW_MODEL, "epochs = 8, patience = 8, learning_rate = 2e-3, method = 'full'"),
        true,
    );
    assert_eq!(workshop.extract("full", TEXT), EVENTS);
}

#[test]
fn a_run_stops_early_when_dev_stops_improving() {
    let workshop = Workshop::new();
    let settings = "epochs = 40, patience = 1, learning_rate = 4e-3";
    let log = log(workshop.recipe("early", NEW_MODEL, settings), true);
    assert!(log.contains("Kept epoch") && !log.contains("Epoch 40"), "{log}");
}

#[test]
fn a_killed_run_resumes_and_ends_with_the_same_model() {
    let workshop = Workshop::new();
    let settings = "epochs = 3, checkpoint_seconds = 0";
    log(workshop.recipe("whole", NEW_MODEL, settings), true);

    let mut child = workshop.recipe("killed", NEW_MODEL, settings).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap().starts_with("Epoch 1")).unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();

    let other = log(workshop.recipe("killed", NEW_MODEL, "epochs = 4"), false);
    assert!(other.contains("another recipe"), "{other}");
    let resumed = log(workshop.recipe("killed", NEW_MODEL, settings), true);
    assert!(resumed.contains("Resuming"), "{resumed}");
    for file in ["weights.safetensors", "model.toml"] {
        let [whole, killed] = ["whole", "killed"].map(|name| bytes(&workshop.path(name).join(file)));
        assert!(whole == killed, "{file} differs");
    }

    let again = log(workshop.recipe("killed", NEW_MODEL, settings), false);
    assert!(again.contains("a finished model is here already"), "{again}");
}

#[test]
fn the_papers_model_asks_one_question_a_pass_and_gives_one_span_a_role() {
    let workshop = Workshop::new();
    let design = "design = { shared_layers = 0, words_before = 600, words_after = 600, asking = 'single' }";
    let sources =
        ["train", "dev"].map(|it| format!("{it} = [{{ path = 'one.jsonl', ontology = 'tiny.toml' }}]"));
    workshop.write("one.jsonl", corpus(3, 150, 1));
    let settings = "settings = { rank = 8, batch_pieces = 400, epochs = 8, patience = 8, dropout = 0, \
        learning_rate = 4e-3, head_learning_rate = 4e-3 }";
    workshop.write("single.toml", [NEW_MODEL, design, settings, &sources.join("\n")].join("\n"));
    log(workshop.command("single.toml --output single"), true);
    assert_eq!(workshop.extract("single", "farmers paid rebels in accra."), EVENTS[..1]);

    // More words than one sequence holds, and many that could answer.
    let long =
        format!("{0}farmers paid rebels in accra.\n\n{0}", "miners saw police in lima.\n\n".repeat(90));
    let events = workshop.extract("single", &long);
    assert!(events.len() == 1 && events[0].matches(" place=").count() <= 1, "{events:?}");
}

#[test]
fn a_blended_corpus_shrinks_from_epoch_to_epoch() {
    let workshop = Workshop::new();
    let source = "train = [{ path = 'train.jsonl', ontology = 'tiny.toml', first = 40, blend = 0.5 }]";
    workshop.write("blend.toml", format!("{NEW_MODEL}\n{source}\nsettings.batch_pieces = 1"));
    let log = log(workshop.command("blend.toml"), true);
    assert!(["1: 40 steps", "2: 20 steps", "3: 10 steps"].iter().all(|it| log.contains(it)), "{log}");
}

#[test]
fn a_model_learns_from_teachers_on_text_without_labels() {
    let workshop = Workshop::new();
    let settings = "epochs = 8, patience = 8, learning_rate = 4e-3";
    log(workshop.recipe("teacher", NEW_MODEL, settings), true);
    let plain = |line| {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{}\n", serde_json::json!({"text": record["text"]}))
    };
    workshop.write("plain.jsonl", String::from_iter(corpus(4, 240, 2).lines().map(plain)));
    let recipe = "extends = 'teacher.toml'
        teachers = ['teacher', 'teacher']
        train = [{ path = 'plain.jsonl', ontology = 'tiny.toml', taught = true }]
        settings.seed = 2";
    workshop.write("student.toml", recipe);
    log(workshop.command("student.toml --output student"), true);
    assert_eq!(workshop.extract("student", TEXT), EVENTS);

    workshop
        .write("base/tokenizer.json", [bytes(&workshop.path("base/tokenizer.json")), b" ".into()].concat());
    let other = log(workshop.command("student.toml --output other"), false);
    assert!(other.contains("teacher: this teacher does not read text as the new model does"), "{other}");
}

#[test]
fn runs_are_averaged_only_if_they_have_one_start() {
    let workshop = Workshop::new();
    log(workshop.recipe("start", NEW_MODEL, "epochs = 8, patience = 8, learning_rate = 4e-3"), true);
    for (name, start, seed) in
        [("a", "start_from = 'start'", 2), ("b", "start_from = 'start'", 3), ("c", NEW_MODEL, 4)]
    {
        log(workshop.recipe(name, start, &format!("epochs = 1, seed = {seed}")), true);
    }
    log(workshop.command("--average a b --output mean"), true);
    assert_eq!(workshop.extract("mean", TEXT), EVENTS);
    assert!(["a", "b"].iter().all(|name| workshop.model(name).weights != workshop.model("mean").weights));

    assert!(log(workshop.command("--average a b --output a"), false).contains("a model is here already"));
    let other = log(workshop.command("--average a c --output other"), false);
    assert!(other.contains("c: it did not start from the same model as a"), "{other}");
}
