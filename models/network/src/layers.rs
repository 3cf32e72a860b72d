//! The network, written once. libtorch runs these functions to train, and the exporter runs them to
//! record an ONNX graph.
//!
//! Tensors are batch by rows by width. The shapes below leave the batch out.

use std::ops::Range;

use eventlens_events::Modality;
use eventlens_events::ontology::SpanStyle;

use crate::input::{DISTANCE_BUCKETS, LONGEST_ARGUMENT, SENTENCE_BUCKETS};

const TRIGGER_WIDTH: usize = 384;
const POINTER_WIDTH: usize = 256;
const PAIR_WIDTH: usize = 64;

const LAYERS: &str = "encoder.layer";

/// Copies of some of the base's layers, under their numbers there. They have an adapter of their own.
const TRIGGER_LAYERS: &str = "encoder.trigger_layer";

/// What a runtime must provide. A `name` is that of a layer's weights, less `.weight` and `.bias`.
pub trait Ops {
    type Tensor;

    fn lookup(&mut self, name: &str, ids: &Self::Tensor) -> Self::Tensor;
    fn linear(&mut self, name: &str, input: &Self::Tensor) -> Self::Tensor;
    /// Self-attention with its [`projections`].
    fn attend(&mut self, name: &str, input: &Self::Tensor) -> Self::Tensor;
    /// Layer normalisation of `residual + update`. Training drops parts of the update.
    fn add_and_norm(&mut self, name: &str, residual: &Self::Tensor, update: &Self::Tensor) -> Self::Tensor;
    fn add(&mut self, left: &Self::Tensor, right: &Self::Tensor) -> Self::Tensor;
    fn gelu(&mut self, input: &Self::Tensor) -> Self::Tensor;
    /// The given rows of `input`.
    fn pick(&mut self, input: &Self::Tensor, rows: &Self::Tensor) -> Self::Tensor;
    /// Weighted sums of the rows of `input`.
    fn mix(&mut self, weights: &Self::Tensor, input: &Self::Tensor) -> Self::Tensor;
    /// The dot product of each row of `left` with each row of `right`, times `scale`.
    fn compare(&mut self, left: &Self::Tensor, right: &Self::Tensor, scale: f32) -> Self::Tensor;
}

/// The shared layers: the state of each piece of a passage, a type's description or its questions.
pub fn read<O: Ops>(ops: &mut O, layers: usize, [pieces, positions, segments]: [&O::Tensor; 3]) -> O::Tensor {
    let pieces = ops.lookup("embeddings.word_embeddings", pieces);
    let positions = ops.lookup("embeddings.position_embeddings", positions);
    let segments = ops.lookup("embeddings.token_type_embeddings", segments);
    let places = ops.add(&positions, &segments);
    let states = ops.add_and_norm("embeddings.LayerNorm", &pieces, &places);
    encode(ops, 0..layers, states)
}

/// Takes states through some of the base model's layers.
pub fn encode<O: Ops>(ops: &mut O, layers: Range<usize>, states: O::Tensor) -> O::Tensor {
    layers.fold(states, |states, index| layer(ops, LAYERS, index, &states))
}

fn layer<O: Ops>(ops: &mut O, stack: &str, index: usize, states: &O::Tensor) -> O::Tensor {
    let name = |part| format!("{stack}.{index}.{part}");
    let attended = ops.attend(&name("attention.self"), states);
    let update = ops.linear(&name("attention.output.dense"), &attended);
    let states = ops.add_and_norm(&name("attention.output.LayerNorm"), states, &update);
    let wide = ops.linear(&name("intermediate.dense"), &states);
    let wide = ops.gelu(&wide);
    let update = ops.linear(&name("output.dense"), &wide);
    ops.add_and_norm(&name("output.LayerNorm"), &states, &update)
}

/// The trigger layers: from a passage's shared states, the state of each word that types are matched with.
pub fn read_words<O: Ops>(
    ops: &mut O,
    layers: Range<usize>,
    states: O::Tensor,
    word_rows: &O::Tensor,
) -> O::Tensor {
    let states = layers.fold(states, |states, index| layer(ops, TRIGGER_LAYERS, index, &states));
    ops.pick(&states, word_rows)
}

pub struct TriggerScores<T> {
    /// Words by types: log odds against "no event".
    pub types: T,
    /// Words by 1: log odds that a word of a trigger continues the word before.
    pub continues: T,
    /// Words by [`Modality::ALL`].
    pub modalities: T,
}

/// Matches words against types. `descriptions` has the mean state of each type's description.
pub fn find_triggers<O: Ops>(
    ops: &mut O,
    [words, descriptions]: [&O::Tensor; 2],
) -> TriggerScores<O::Tensor> {
    // One projection serves both sides, so a word is like a description that contains it from the start.
    let word_meanings = ops.linear("trigger.meaning", words);
    let type_meanings = ops.linear("trigger.meaning", descriptions);
    let likeness = ops.compare(&word_meanings, &type_meanings, scale(TRIGGER_WIDTH));
    let any_event = ops.linear("trigger.any", words);
    TriggerScores {
        types: ops.add(&likeness, &any_event),
        continues: ops.linear("trigger.continues", words),
        modalities: ops.linear("trigger.modality", words),
    }
}

/// A span's log odds against "no answer" are the sum of these four.
pub struct SpanScores<T> {
    /// Roles by words.
    pub starts: T,
    /// Roles by words.
    pub ends: T,
    /// First words by last words.
    pub pairs: T,
    /// Roles by the number of words less one.
    pub lengths: T,
}

/// The per-event layers. The inputs are the fields of a [`crate::input::Window`], with its rows' states.
pub fn answer<O: Ops>(
    ops: &mut O,
    layers: Range<usize>,
    [states, distances, sentences, styles, first_rows, last_rows, role_weights]: [&O::Tensor; 7],
) -> SpanScores<O::Tensor> {
    let (distance, sentence) =
        (ops.lookup("join.distance", distances), ops.lookup("join.sentence", sentences));
    let marks = ops.add(&distance, &sentence);
    // As a word among the questions, the style is too faint to tell "general" from "a retired general".
    let style = ops.lookup("join.style", styles);
    let marks = ops.add(&marks, &style);
    let states = ops.add(states, &marks);
    let states = encode(ops, layers, states);

    let roles = ops.mix(role_weights, &states);
    let nearness = ops.lookup("span.distance", distances);
    let mut point = |side: &str, rows| {
        let words = ops.pick(&states, rows);
        let (keys, nearness) = (ops.linear(&format!("span.{side}.word"), &words), ops.pick(&nearness, rows));
        let (keys, queries) = (ops.add(&keys, &nearness), ops.linear(&format!("span.{side}.role"), &roles));
        (ops.compare(&queries, &keys, scale(POINTER_WIDTH)), ops.linear(&format!("span.{side}.pair"), &words))
    };
    let ((starts, firsts), (ends, lasts)) = (point("start", first_rows), point("end", last_rows));
    let pairs = ops.compare(&firsts, &lasts, scale(PAIR_WIDTH));
    SpanScores { starts, ends, pairs, lengths: ops.linear("span.length", &roles) }
}

/// The linear layers inside [`Ops::attend`].
pub fn projections(name: &str) -> [String; 3] {
    ["query", "key", "value"].map(|part| format!("{name}.{part}"))
}

fn scale(width: usize) -> f32 {
    (width as f32).sqrt().recip()
}

/// A layer that the base model does not have.
pub struct Head {
    pub name: &'static str,
    pub shape: [usize; 2],
    /// The bias's first value. A table has no bias.
    pub bias: Option<f32>,
}

pub fn heads(width: usize) -> Vec<Head> {
    // Few words are triggers and few spans are answers, so both start at long odds.
    const LONG_ODDS: f32 = -8.0;
    let linear = |name, outputs, bias| Head { name, shape: [outputs, width], bias: Some(bias) };
    let table = |name, rows, width| Head { name, shape: [rows, width], bias: None };
    vec![
        linear("trigger.meaning", TRIGGER_WIDTH, 0.0),
        linear("trigger.any", 1, LONG_ODDS),
        linear("trigger.continues", 1, -2.0),
        linear("trigger.modality", Modality::ALL.len(), 0.0),
        table("join.distance", DISTANCE_BUCKETS, width),
        table("join.sentence", SENTENCE_BUCKETS, width),
        table("join.style", SpanStyle::ALL.len(), width),
        table("span.distance", DISTANCE_BUCKETS, POINTER_WIDTH),
        linear("span.start.word", POINTER_WIDTH, 0.0),
        linear("span.start.role", POINTER_WIDTH, 0.0),
        linear("span.start.pair", PAIR_WIDTH, 0.0),
        linear("span.end.word", POINTER_WIDTH, 0.0),
        linear("span.end.role", POINTER_WIDTH, 0.0),
        linear("span.end.pair", PAIR_WIDTH, 0.0),
        linear("span.length", LONGEST_ARGUMENT, LONG_ODDS),
    ]
}

/// What the base model calls a tensor.
pub(crate) fn name_in_base(name: &str) -> String {
    name.replace(TRIGGER_LAYERS, LAYERS)
}

/// Whether a layer is one of the base model's transformer layers, which hold nearly all the work.
pub fn is_encoder(name: &str) -> bool {
    name.starts_with("encoder.")
}
