//! Turns a base model and an adapter into ONNX files in the user's cache, once.

pub mod encoder;
mod graph;
mod proto;
mod quantize;

use std::path::{Path, PathBuf};

use eventlens_network::files::{Model, Shape, Weights, cache};
use eventlens_network::{Error, Result, layers};

use self::graph::Graph;
use self::proto::Element::{Float, Int64};

/// Part of the folder's name. Raise it whenever an export of the same model would differ.
const VERSION: u32 = 4;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const GRAPHS: [&str; 4] = ["read.onnx", "words.onnx", "triggers.onnx", "answer.onnx"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Precision {
    #[default]
    Int8,
    /// Several times slower. It shows what int8 costs in accuracy.
    Float,
}

/// The name of the folder that holds a model's export for this processor.
pub fn name(model: &Model, precision: Precision) -> String {
    let numbers = match precision {
        Precision::Int8 => format!("int8-{}", quantize::largest_weight()),
        Precision::Float => "float".into(),
    };
    format!("{:032x}-{numbers}-v{VERSION}", model.fingerprint())
}

/// The folder that holds all that inference needs, made now if need be.
pub fn ensure(model: &Model, precision: Precision, cache_folder: &Path) -> Result<PathBuf> {
    let folder = cache_folder.join("models").join(name(model, precision));
    cache::make_once(&folder, |draft| export(model, precision, draft))?;
    Ok(folder)
}

fn export(model: &Model, precision: Precision, folder: &Path) -> Result<()> {
    let base = model.manifest.base.fetch()?;
    eprintln!("Preparing the model {} for this machine, once", model.name);
    std::fs::create_dir(folder).map_err(Error::at(folder))?;
    for (from, name) in [(&base.config, CONFIG), (&base.tokenizer, TOKENIZER)] {
        cache::write_whole(&folder.join(name), &std::fs::read(from).map_err(Error::at(from))?)?;
    }
    let (shape, design) = (Shape::read(&base.config)?, model.manifest.design);
    let weights = Weights::open(&base.weights, Some(&model.weights))?;
    let [read, words, triggers, answer] =
        GRAPHS.map(|name| Graph::new(folder.join(name), &weights, &shape, precision));

    let mut graph = read?;
    let inputs = graph.inputs([Int64; 3]);
    let states = layers::read(&mut graph, design.shared_layers, inputs.each_ref());
    graph.finish([states])?;

    let mut graph = words?;
    let [states, word_rows] = graph.inputs([Float, Int64]);
    let words = layers::read_words(&mut graph, design.copied_layers(), states, &word_rows);
    graph.finish([words])?;

    let mut graph = triggers?;
    let inputs = graph.inputs([Float; 2]);
    let scores = layers::find_triggers(&mut graph, inputs.each_ref());
    graph.finish([scores.types, scores.continues, scores.modalities])?;

    let mut graph = answer?;
    let inputs = graph.inputs([Float, Int64, Int64, Int64, Int64, Int64, Float]);
    let scores = layers::answer(&mut graph, design.shared_layers..shape.layers, inputs.each_ref());
    graph.finish([scores.starts, scores.ends, scores.pairs, scores.lengths])
}
