//! `eventlens extract`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use eventlens_events::{Ontology, ontology};
use eventlens_extractor::{Model, Precision};
use eventlens_formats::readers::{self, Listing, ReadOptions};

use super::output::{Filter, OutputOptions};
use super::{Failures, ModelChoice};
use crate::pipeline::Pipeline;

#[derive(Args)]
pub struct Options {
    /// Documents, collections, folders of them, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// A built-in ontology, or a TOML file
    #[arg(long, value_name = "NAME|FILE", default_value = ontology::DEFAULT)]
    ontology: String,

    #[command(flatten)]
    model: ModelChoice,

    #[command(flatten)]
    output: OutputOptions,

    #[command(flatten)]
    filter: Filter,

    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let ontology = Ontology::load(&options.ontology)?;
    options.filter.types.iter().try_for_each(|filter| ontology.check_type_filter(filter))?;
    let output = options.output.output.as_deref();
    if let Some(Ok(output)) = output.map(|path| path.canonicalize()) {
        let is_input =
            options.paths.iter().any(|path| path.canonicalize().is_ok_and(|input| input == output));
        ensure!(!is_input, "{} is an input, and `--output` would replace it", output.display());
    }
    let mut failures = Failures::default();
    let listing = Listing::of(&options.paths, output);
    listing.mistakes.into_iter().for_each(|mistake| failures.report(mistake));
    let mut writer = options.output.writer(false)?;
    let pipeline = Arc::new(Pipeline::open(&Model::open(&options.model.model)?, Precision::Int8, ontology)?);

    let inputs =
        listing.documents.into_iter().flat_map(move |path| readers::read_file(&path, &options.reading));
    for result in pipeline.extract_all(inputs) {
        match result {
            Ok(mut extraction) => {
                options.filter.apply(&mut extraction.events);
                writer.write(&extraction)?;
            }
            Err(mistake) => failures.report(mistake),
        }
    }
    writer.finish()?;
    failures.exit_code()
}
