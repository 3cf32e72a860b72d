//! A tiny random mT5 or T5, and corpora in English and Hindi that are simple enough for it to learn.

use eventlens_network::files::{Array, Weights};
use eventlens_train::t5::Shape;
use rand::prelude::*;
use serde_json::json;

use crate::workshop::Workshop;

const WIDTH: usize = 32;
const PLACES: [&str; 3] = ["lima", "oslo", "पटना"];
const WORDS: &str = "question: context: When Where Who Why What did the fire happen? or what was harmed in fire? \
                     followed involved [place: [answer: N.A. आग लगी। a burned Generate whose answer is: question where?";

/// Writes the folder `t5` and the files `frames.jsonl`, `drop.json` and `squad.json`.
pub fn workshop(model_type: &str) -> Workshop {
    let workshop = Workshop::new();
    std::fs::create_dir(workshop.path("t5")).unwrap();
    let config = json!({
        "model_type": model_type, "d_model": WIDTH, "d_ff": WIDTH, "d_kv": 16, "num_heads": 2, "num_layers": 2,
        "num_decoder_layers": 1, "layer_norm_epsilon": 1e-6, "relative_attention_num_buckets": 32,
    });
    workshop.write("t5/config.json", config.to_string());
    let pieces = pieces();
    workshop.write("t5/tokenizer.json", tokenizer(&pieces));
    let shape = Shape::read(&workshop.path("t5/config.json")).unwrap();
    workshop.write("t5/model.safetensors", weights(&shape, pieces.len()));

    workshop.write("frames.jsonl", String::from_iter(PLACES.map(|place| frame(place) + "\n")).repeat(4));
    let pair = json!({"question": "where?", "answer": {"spans": ["lima"]}});
    workshop.write("drop.json", json!({"1": {"passage": report("lima"), "qa_pairs": [pair]}}).to_string());
    let pair = json!({"id": "1", "question": "where?", "answers": [{"text": "पटना", "answer_start": 3}]});
    let paragraph = json!({"context": report("पटना"), "qas": [pair]});
    workshop.write("squad.json", json!({"data": [{"paragraphs": [paragraph]}]}).to_string());
    workshop
}

fn report(place: &str) -> String {
    format!("in {place} {}", if place.is_ascii() { "a fire burned" } else { "आग लगी।" })
}

/// The wanted value is the mention without its "in".
pub fn frame(place: &str) -> String {
    let (mentions, aggregated) = (json!({"place": format!("in {place}")}), json!({"place": place}));
    json!({"event_type": "fire", "text": report(place), "mentions": mentions, "aggregated": aggregated})
        .to_string()
}

fn pieces() -> Vec<String> {
    let words = WORDS.split_whitespace().chain(PLACES).map(|word| format!("▁{word}"));
    ["<pad>", "</s>", "<unk>", "▁", "]"].map(String::from).into_iter().chain(words).collect()
}

fn tokenizer(pieces: &[String]) -> String {
    let special = |id: usize| {
        json!({
            "id": id, "content": pieces[id], "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        })
    };
    let [first, second] = ["A", "B"].map(|id| json!({"Sequence": {"id": id, "type_id": 0}}));
    let end = json!({"SpecialToken": {"id": "</s>", "type_id": 0}});
    let tokenizer = json!({
        "version": "1.0", "added_tokens": ([0, 1, 2].map(special)),
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "add_prefix_space": true},
        "post_processor": {
            "type": "TemplateProcessing", "single": [first, end], "pair": [first, end, second, end],
            "special_tokens": {"</s>": {"id": "</s>", "ids": [1], "tokens": ["</s>"]}},
        },
        "model": {"type": "Unigram", "unk_id": 2, "vocab": Vec::from_iter(pieces.iter().map(|it| (it, -1.0)))},
    });
    tokenizer.to_string()
}

fn weights(shape: &Shape, pieces: usize) -> Vec<u8> {
    let mut random = StdRng::seed_from_u64(1);
    let tensors = shape.tensors().into_iter().map(|name| {
        let (shape, middle, spread) = match &name {
            name if name.contains("decoder.final") => (vec![WIDTH], shape.head().1.recip() as f32, 0.1),
            name if name.contains("layer_norm") => (vec![WIDTH], 1.0, 0.1),
            name if name.contains("relative_attention_bias") => (vec![32, 2], 0.0, 0.5),
            name if name.contains(".block.") => (vec![WIDTH, WIDTH], 0.0, 0.1),
            _ => (vec![pieces, WIDTH], 0.0, 1.0),
        };
        let values = (0..shape.iter().product()).map(|_| middle + spread * random.random_range(-1.0..1.0));
        (name, Array { values: values.collect(), shape })
    });
    Weights::serialize(&Vec::from_iter(tensors)).unwrap()
}
