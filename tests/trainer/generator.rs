use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use eventlens_events::{Document, FrameRoles};
use eventlens_frames::{Aggregator, FrameCorpus};
use eventlens_generator::{Generated, Generator, Vocabulary};
use eventlens_network::files::{Base, Weights};
use eventlens_train::t5::{Example, Recipe, Shape};
use eventlens_train::torch::Hardware;
use eventlens_train::torch::t5::{Adapting, T5};
use serde_json::json;

use crate::tiny_t5::{frame, workshop};
use crate::workshop::{Workshop, bytes, log};

const BASE: &str = "generator.base = 't5'";
const COMPREHENSION: &str = "comprehension.train = [{ path = 'drop.json' }, { path = 'squad.json' }]";
const FRAMES: &str = "frames.train = [{ path = 'frames.jsonl' }]";
const SETTINGS: &str = "settings = { batch_pieces = 120, learning_rate = 1e-2, checkpoint_seconds = 0 }";

/// Trains into the folder NAME.
fn training(workshop: &Workshop, name: &str, lines: &[&str]) -> Command {
    workshop.write("recipe.toml", lines.join("\n"));
    workshop.command(&format!("recipe.toml --output {name}"))
}

#[test]
fn the_forward_pass_gives_the_loss_that_transformers_does() {
    let model = "google/flan-t5-small";
    let files = Base::pin(Path::new(""), model, model).unwrap().fetch().unwrap();
    let vocabulary = Vocabulary::read(&files.tokenizer).unwrap();
    let far = format!(
        "question: Where did the flood happen? context: {}A flood killed three people in Lima, Peru.",
        "Rain fell all week. ".repeat(30)
    );
    let examples = [
        (
            &*far,
            "in the city of Lima, the capital of Peru, after it had rained there for the whole of a week",
        ),
        ("question: Who died? context: A café burned.", "N.A."),
    ];
    let [first, second] = examples.map(|(prompt, answer)| Example {
        prompt: vocabulary.pieces(prompt).unwrap(),
        answer: vocabulary.pieces(answer).unwrap(),
    });
    let (weights, shape) =
        (Weights::open(&files.weights, None).unwrap(), Shape::read(&files.config).unwrap());
    let hardware = Hardware::PLAIN;
    let t5 = T5::new(&weights, shape, &Adapting { rank: 1, learning_rate: 0.0, seed: 1 }, hardware).unwrap();
    let loss = t5.loss(&[&first, &second], 0.0).double_value(&[]);
    // From transformers 4.46.3.
    assert!((loss - 2.950745).abs() < 1e-3, "{loss}");
}

#[test]
#[ignore = "needs eventlens-llm"]
fn both_stages_teach_mt5_and_t5_what_they_then_write_with_llm() {
    for model_type in ["mt5", "t5"] {
        let workshop = workshop(model_type);
        // One answer to everything, which a random model learns on any hardware.
        let each_role = |words| BTreeMap::from(FrameRoles::NAMES.map(|role| (role, words)));
        let (mentions, aggregated) = (each_role("in पटना"), each_role("पटना"));
        let line = json!({"event_type": "fire", "text": "in पटना आग लगी।", "mentions": mentions, "aggregated": aggregated});
        workshop.write("frames.jsonl", format!("{line}\n").repeat(4));
        log(training(&workshop, "out", &[BASE, SETTINGS, COMPREHENSION, FRAMES, "frames.epochs = 25"]), true);

        let generated = Generated::open(&Generator::read(&workshop.path("out")).unwrap()).unwrap();
        let record = FrameCorpus::parse("", &line.to_string(), Path::new("")).records.remove(0);
        let document = Document::new(record.text.as_str());
        let roles = generated.aggregate(&document, &record.account(&document).unwrap()).unwrap();
        let values = Vec::from_iter(roles.iter().filter_map(|(_, it)| Some(it?.value.as_str())));
        assert_eq!((values, generated.refused()), (vec!["पटना"; 6], 0), "{model_type}");
    }
}

#[test]
fn a_run_killed_in_its_second_stage_ends_with_the_same_generator() {
    let workshop = workshop("mt5");
    let recipe = [BASE, SETTINGS, COMPREHENSION, FRAMES, "frames.epochs = 6"];
    log(training(&workshop, "whole", &recipe), true);

    let mut child = training(&workshop, "killed", &recipe).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap().starts_with("Epoch 1/6 of frames")).unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();

    let changed =
        log(training(&workshop, "killed", &[&recipe[..], &["comprehension.epochs = 1"]].concat()), false);
    assert!(changed.contains("trained with another recipe"), "{changed}");
    let resumed = log(training(&workshop, "killed", &recipe), true);
    assert!(resumed.contains("Resuming frames") && !resumed.contains("of comprehension"), "{resumed}");
    let [whole, killed] =
        ["whole", "killed"].map(|name| bytes(&workshop.path(name).join("adapter.safetensors")));
    assert!(whole == killed);
    assert!(log(training(&workshop, "killed", &recipe), false).contains("a finished generator is here"));
}

#[test]
fn training_goes_on_from_a_generator_and_keeps_its_prompts() {
    let workshop = workshop("t5");
    let last_dev_loss = |name, start| {
        let log =
            log(training(&workshop, name, &[start, SETTINGS, FRAMES, &FRAMES.replace("train", "dev")]), true);
        log.rsplit("dev loss ").next().unwrap().lines().next().unwrap().parse::<f64>().unwrap()
    };
    let first = last_dev_loss("first", "generator.base = 't5'\nprompts.passage_words = 9");
    assert!(last_dev_loss("second", "generator.start_from = 'first'") < first);
    assert_eq!(Generator::read(&workshop.path("second")).unwrap().manifest.prompts.passage_words, 9);
}

#[test]
fn a_writer_of_questions_is_not_taken_for_one_of_frames() {
    let workshop = workshop("mt5");
    log(training(&workshop, "asks", &[BASE, "questions.train = [{ path = 'squad.json' }]"]), true);
    let refused = log(training(&workshop, "out", &["generator.start_from = 'asks'", FRAMES]), false);
    assert!(refused.contains("writes questions, not frames"), "{refused}");
}

#[test]
fn a_generators_mistakes_are_named_before_any_training() {
    let workshop = workshop("mt5");
    workshop.write("greek.jsonl", frame("Θεσσαλονίκη Θεσσαλονίκη Θεσσαλονίκη Θεσσαλονίκη"));
    for (lines, message) in [
        (&[BASE][..], "either frames or questions"),
        (&[FRAMES], "missing field `generator`"),
        (&["generator.base = 'base'", FRAMES], "cannot be a generator"),
        (&[BASE, FRAMES, "frames.epoch = 2"], "recipe.toml:3: unknown field `epoch`"),
        (&[BASE, FRAMES, "frames.longest_prompt = 3"], "72 over `longest_prompt` left out"),
        (&[BASE, FRAMES, "comprehension.train = [{ path = 'train.jsonl' }]"], "SQuAD or DROP"),
        (&[BASE, COMPREHENSION, "frames.train = [{ path = 'lost.jsonl' }]"], "lost.jsonl was not found"),
        (&[BASE, COMPREHENSION, "frames.train = [{ path = 'train.jsonl' }]"], "train.jsonl:1: missing field"),
        (&[BASE, "frames.train = [{ path = 'greek.jsonl' }]"], "lacks the script of \"Θεσσαλονίκη\""),
    ] {
        let log = log(training(&workshop, "out", lines), false);
        assert!(log.contains(message) && !workshop.path("out").exists(), "{log}");
    }
}

#[test]
fn the_generators_recipes_are_sound() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../recipes/generator");
    let paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    assert!(paths.contains(&folder.join("mt5-base.toml")));
    for path in paths {
        assert!(Recipe::is_at(&path).unwrap());
        Recipe::read(&path).unwrap();
    }
}
