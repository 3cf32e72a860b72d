//! `eventlens eval`: scores what `extract` would give for a corpus's text.

mod analysis;
pub mod baseline;
mod events;
mod frame_table;
mod frames;
mod questions;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use eventlens_events::Ontology;
use eventlens_events::corpus::{self, Corpus};
use eventlens_extractor::Precision;
use eventlens_frames::FrameCorpus;

pub use self::events::ontology_for;
use crate::pipeline::Pipeline;

#[derive(Args)]
pub struct Options {
    /// A RAMS, WikiEvents/OneIE, QA-SRL, SQuAD or eventlens JSONL file, plain or gzipped, a brat folder, or labelled frames
    corpus: PathBuf,

    /// A built-in ontology, or a TOML file [default: the built-in one that has the corpus's types]
    #[arg(long, value_name = "NAME|FILE")]
    ontology: Option<String>,

    /// A shipped model, or a folder that `eventlens train` wrote. On frames, several are compared
    /// [default: english, and multilingual for Hindi and Bengali]
    #[arg(long = "model", value_name = "NAME|DIR")]
    models: Vec<String>,

    /// Run the model in 32-bit floats, to see what int8 costs
    #[arg(long)]
    float: bool,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    analyses: analysis::Options,

    #[command(flatten)]
    frames: frames::Options,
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
    if FrameCorpus::is_in(&options.corpus) {
        options.analyses.refuse(&options.corpus)?;
        return frames::run(&options);
    }
    ensure!(options.models.len() <= 1, "several models are compared only on labelled frames; name one");
    match Corpus::read(&options.corpus)? {
        corpus if corpus.format == corpus::Format::Squad => {
            options.analyses.refuse(&options.corpus)?;
            questions::run(&options, corpus)
        }
        corpus => events::run(&options, corpus),
    }
}

impl Options {
    fn pipeline(&self, ontology: Ontology) -> Result<Arc<Pipeline>> {
        let model = self.models.first().map(String::as_str);
        Ok(Arc::new(Pipeline::open(model, self.precision(), ontology)?.aggregating(None)))
    }

    fn precision(&self) -> Precision {
        if self.float { Precision::Float } else { Precision::Int8 }
    }
}
