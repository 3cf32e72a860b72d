//! `eventlens eval`: scores what `extract` would give for a corpus's text.

mod analysis;
pub mod baseline;
mod events;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, ValueEnum};
use eventlens_events::Ontology;
use eventlens_extractor::Precision;

pub use self::events::ontology_for;
use super::ModelChoice;
use crate::pipeline::Pipeline;

#[derive(Args)]
pub struct Options {
    /// A RAMS, WikiEvents/OneIE, QA-SRL or eventlens JSONL file, plain or gzipped, or a brat folder
    corpus: PathBuf,

    /// A built-in ontology, or a TOML file [default: the built-in one that has the corpus's types]
    #[arg(long, value_name = "NAME|FILE")]
    ontology: Option<String>,

    #[command(flatten)]
    model: ModelChoice,

    /// Run the model in 32-bit floats, to see what int8 costs
    #[arg(long)]
    float: bool,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    analyses: analysis::Options,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// A table
    #[default]
    Text,
    /// One JSON object a measure
    Jsonl,
}

pub fn run(options: Options) -> Result<ExitCode> {
    events::run(&options)
}

impl Options {
    fn pipeline(&self, ontology: Ontology) -> Result<Arc<Pipeline>> {
        let precision = if self.float { Precision::Float } else { Precision::Int8 };
        Ok(Arc::new(Pipeline::open(self.model.model.as_deref(), precision, ontology)?.aggregating(None)))
    }
}
