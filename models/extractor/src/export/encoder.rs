//! A pretrained encoder's first layers as they are, in floats.

use std::path::{Path, PathBuf};

use eventlens_events::Mistake;
use eventlens_network::files::{Base, Shape, Weights, cache};
use eventlens_network::{Error, Result, layers};

use super::graph::Graph;
use super::proto::Element::Int64;
use super::{CONFIG, GRAPHS, Precision, TOKENIZER, VERSION};
use crate::key_of;

/// The folder of a hub model's or a folder's export, made now if need be.
pub fn ensure(name: &str, depth: usize) -> Result<PathBuf> {
    let base = Base::pin(Path::new(""), name, name)?;
    let key = key_of((serde_json::json!(base).to_string(), depth));
    let folder = cache::folder().join("models").join(format!("{key:032x}-encoder-v{VERSION}"));
    cache::make_once(&folder, |draft| {
        let base = base.fetch()?;
        let (shape, weights) = (Shape::read(&base.config)?, Weights::open(&base.weights, None)?);
        if depth > shape.layers {
            return Err(Mistake::new(name, format!("it has {} layers, not {depth}", shape.layers)).into());
        }
        eprintln!("Preparing {name} for this machine, once");
        std::fs::create_dir(draft).map_err(Error::at(draft))?;
        for (from, name) in [(&base.config, CONFIG), (&base.tokenizer, TOKENIZER)] {
            std::fs::copy(from, draft.join(name)).map_err(Error::at(from))?;
        }
        let mut graph = Graph::new(draft.join(GRAPHS[0]), &weights, &shape, Precision::Float)?;
        let inputs = graph.inputs([Int64; 3]);
        let states = layers::read(&mut graph, depth, inputs.each_ref());
        graph.finish([states])
    })?;
    Ok(folder)
}
