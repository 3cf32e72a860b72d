//! `eventlens extract`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use eventlens_events::ontology::{self, type_matches};
use eventlens_events::{Event, Ontology};
use eventlens_extractor::{Model, Precision};
use eventlens_formats::readers;
use eventlens_formats::writers::Format;

use super::output::Output;
use super::{Failures, ModelChoice};
use crate::pipeline::Pipeline;

#[derive(Args)]
pub struct Options {
    /// Text or JSONL files, folders of them, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// A built-in ontology, or a TOML file
    #[arg(long, value_name = "NAME|FILE", default_value = ontology::DEFAULT)]
    ontology: String,

    #[command(flatten)]
    model: ModelChoice,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Write the results to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    filter: Filter,
}

#[derive(Args)]
struct Filter {
    /// Keep only this type and its subtypes; may be repeated
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<String>,

    /// Leave out events and arguments that score less, from 0 to 1
    #[arg(long, value_name = "SCORE", value_parser = score)]
    min_score: Option<f32>,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let ontology = Ontology::load(&options.ontology)?;
    options.filter.types.iter().try_for_each(|filter| ontology.check_type_filter(filter))?;
    if let Some(Ok(output)) = options.output.as_ref().map(|path| path.canonicalize()) {
        let is_input =
            options.paths.iter().any(|path| path.canonicalize().is_ok_and(|input| input == output));
        ensure!(!is_input, "{} is an input, and `--output` would replace it", output.display());
    }
    let mut output = Output::open(options.output.as_deref())?;
    let pipeline = Arc::new(Pipeline::open(&Model::open(&options.model.model)?, Precision::Int8, ontology)?);

    let mut failures = Failures::default();
    for result in pipeline.extract_all(readers::read_all(options.paths)) {
        match result {
            Ok(mut extraction) => {
                options.filter.apply(&mut extraction.events);
                options.format.write(&mut output.stream, &extraction)?;
                output.stream.flush()?;
            }
            Err(mistake) => failures.report(mistake),
        }
    }
    output.finish()?;
    failures.exit_code()
}

impl Filter {
    fn apply(&self, events: &mut Vec<Event>) {
        let least = self.min_score.unwrap_or(0.0);
        events.retain_mut(|event| {
            event.arguments.retain(|argument| argument.score >= least);
            let is_wanted = self.types.iter().any(|filter| type_matches(filter, &event.event_type));
            event.score >= least && (is_wanted || self.types.is_empty())
        });
    }
}

fn score(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|score| (0.0..=1.0).contains(score))
        .ok_or("a score is a number from 0 to 1, such as 0.7")
}
