//! A folder with a tiny random base model, an ontology and a corpus simple enough for it to learn.

use std::path::{Path, PathBuf};
use std::process::Command;

use eventlens_events::{Document, Ontology};
use eventlens_extractor::{Extractor, Model, Precision};
use eventlens_network::files::{Array, Weights};
use rand::prelude::*;
use serde_json::json;
use tempfile::TempDir;

const WIDTH: usize = 32;
const LAYERS: usize = 3;

const PEOPLE: [&str; 5] = ["rebels", "farmers", "soldiers", "miners", "police"];
const PLACES: [&str; 3] = ["lima", "oslo", "accra"];
const VERBS: [(&str, Option<&str>); 3] = [("attacked", Some("attack")), ("paid", Some("pay")), ("saw", None)];

const ONTOLOGY: &str = r#"
roles.place = "where ?"
[types.attack]
description = "someone attacked"
roles = { attacker = "who attacked ?", target = "who was attacked ?" }
[types.pay]
description = "someone paid"
roles = { attacker = "who paid ?", target = "who was paid ?" }
"#;

pub const NEW_MODEL: &str = "base.model = 'base'";

pub const TRIGGER_LAYER: &str =
    "design = { shared_layers = 2, trigger_layers = 1, words_before = 70, words_after = 50 }";

pub struct Workshop(TempDir);

impl Workshop {
    pub fn new() -> Self {
        let workshop = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(workshop.path("base")).unwrap();
        let words = vocabulary();
        workshop.write("base/config.json", config());
        workshop.write("base/tokenizer.json", tokenizer(&words));
        workshop.write("base/model.safetensors", weights(words.len()));
        workshop.write("tiny.toml", ONTOLOGY);
        workshop.write("train.jsonl", corpus(1, 240, 2));
        workshop.write("dev.jsonl", corpus(2, 100, 2));
        workshop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Writes NAME.toml, which trains into the folder NAME.
    pub fn recipe(&self, name: &str, start: &str, settings: &str) -> Command {
        let recipe = format!(
            "{start}
            train = [{{ path = 'train.jsonl', ontology = 'tiny.toml' }}]
            dev = [{{ path = 'dev.jsonl', ontology = 'tiny.toml' }}]
            settings = {{ rank = 8, batch_pieces = 200, head_learning_rate = 4e-3, dropout = 0.02, {settings} }}"
        );
        self.write(&format!("{name}.toml"), recipe);
        self.command(&format!("{name}.toml --output {name}"))
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_eventlens-train"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        // On one thread of the processor, sums are taken in the same order every time.
        command.env("OMP_NUM_THREADS", "1").env("CUDA_VISIBLE_DEVICES", "");
        command
    }

    pub fn model(&self, name: &str) -> Model {
        Model::open_from(self.0.path(), name).unwrap()
    }

    pub fn extractor(&self, name: &str, precision: Precision) -> Extractor {
        Extractor::open_in(&self.path("cache"), &self.model(name), precision).unwrap()
    }

    /// Each event as "type trigger role=argument ...".
    pub fn extract(&self, name: &str, text: &str) -> Vec<String> {
        let extractor = self.extractor(name, Precision::Int8);
        let ontology = Ontology::load_from(self.0.path(), "tiny.toml").unwrap();
        let events = extractor.extract(&Document::new(text), &extractor.prepare(ontology).unwrap()).unwrap();
        let describe = |event: eventlens_events::Event| {
            let arguments = event.arguments.iter().map(|it| format!(" {}={}", it.role, it.mention.text));
            format!("{} {}{}", event.event_type, event.trigger.text, String::from_iter(arguments))
        };
        events.into_iter().map(describe).collect()
    }
}

/// Standard error of a run that must end as `succeeds` says.
#[track_caller]
pub fn log(mut command: Command, succeeds: bool) -> String {
    let output = command.output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.success(), succeeds, "{log}");
    log
}

pub fn bytes(path: &Path) -> Vec<u8> {
    std::fs::read(path).unwrap()
}

fn vocabulary() -> Vec<&'static str> {
    let fixed =
        "[PAD] [UNK] [CLS] [SEP] . ? : in someone who was where phrase attack pay attacker target place";
    fixed.split(' ').chain(PEOPLE).chain(PLACES).chain(VERBS.map(|(verb, _)| verb)).collect()
}

fn config() -> String {
    let config = json!({
        "model_type": "bert", "hidden_size": WIDTH, "num_hidden_layers": LAYERS, "num_attention_heads": 2,
        "layer_norm_eps": 1e-12, "max_position_embeddings": 512, "hidden_act": "gelu", "pad_token_id": 0,
    });
    config.to_string()
}

fn tokenizer(words: &[&str]) -> String {
    let vocabulary =
        serde_json::Map::from_iter(words.iter().zip(0..).map(|(&word, id)| (word.into(), json!(id))));
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocabulary,
        },
    });
    tokenizer.to_string()
}

fn weights(words: usize) -> Vec<u8> {
    let mut random = StdRng::seed_from_u64(1);
    let mut tensors = Vec::new();
    let mut add = |name: String, shape: &[usize], middle: f32, spread: f32| {
        let values = (0..shape.iter().product()).map(|_| middle + spread * random.random_range(-1.0..1.0));
        tensors.push((format!("bert.{name}"), Array { shape: shape.into(), values: values.collect() }));
    };
    for (table, rows, spread) in [("word", words, 1.0), ("position", 512, 0.1), ("token_type", 2, 0.1)] {
        add(format!("embeddings.{table}_embeddings.weight"), &[rows, WIDTH], 0.0, spread);
    }
    let mut norms = vec!["embeddings".to_owned()];
    for layer in (0..LAYERS).map(|index| format!("encoder.layer.{index}")) {
        let square = ["self.query", "self.key", "self.value", "output.dense"];
        let square = square.map(|name| (format!("attention.{name}"), [WIDTH, WIDTH]));
        let wide =
            [("intermediate.dense".into(), [2 * WIDTH, WIDTH]), ("output.dense".into(), [WIDTH, 2 * WIDTH])];
        for (name, shape) in square.into_iter().chain(wide) {
            add(format!("{layer}.{name}.weight"), &shape, 0.0, 0.1);
            add(format!("{layer}.{name}.bias"), &shape[..1], 0.0, 0.1);
        }
        norms.extend([format!("{layer}.attention.output"), format!("{layer}.output")]);
    }
    for name in norms {
        add(format!("{name}.LayerNorm.weight"), &[WIDTH], 1.0, 0.1);
        add(format!("{name}.LayerNorm.bias"), &[WIDTH], 0.0, 0.1);
    }
    Weights::serialize(&tensors).unwrap()
}

/// Texts of sentences such as "rebels attacked miners in lima."
pub fn corpus(seed: u64, count: usize, sentences: usize) -> String {
    let mut random = StdRng::seed_from_u64(seed);
    let mut record = || {
        let (mut text, mut events) = (String::new(), Vec::new());
        for _ in 0..sentences {
            let (verb, event_type) = *VERBS.choose(&mut random).unwrap();
            let mut pick = |words: &[&'static str]| *words.choose(&mut random).unwrap();
            let [attacker, trigger, target, _, place] =
                [pick(&PEOPLE), verb, pick(&PEOPLE), "in", pick(&PLACES)].map(|word| {
                    text += &format!(" {word}");
                    (text.len() - word.len(), text.len())
                });
            text += ".\n\n";
            let arguments = [("attacker", attacker), ("target", target), ("place", place)]
                .map(|(role, (start, end))| json!({"role": role, "start": start, "end": end}));
            let trigger = json!({"start": trigger.0, "end": trigger.1});
            events.extend(
                event_type.map(|name| json!({"type": name, "trigger": trigger, "arguments": arguments})),
            );
        }
        format!("{}\n", json!({"text": text, "events": events}))
    };
    (0..count).map(|_| record()).collect()
}
