//! `eventlens extract`.

mod notes;
mod progress;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use eventlens_events::{Ontology, ontology};
use eventlens_extractor::{Model, Precision};
use eventlens_formats::readers::{self, Listing, ReadOptions};

use self::notes::{Warnings, note_left_out};
use self::progress::Progress;
use super::output::{Filter, OutputOptions};
use super::{Failures, ModelChoice};
use crate::corrections::Workspaces;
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
    let listing = Listing::of(&options.paths, output);
    check_output(output, &listing.documents, Path::new(&options.ontology))?;
    let mut failures = Failures::default();
    listing.mistakes.iter().for_each(|mistake| failures.report(mistake));
    note_left_out(&listing);
    if listing.documents.is_empty() {
        return failures.exit_code();
    }
    let mut writer = options.output.writer(false)?;
    writer.declare(&ontology);
    let pipeline = Pipeline::open(&Model::open(&options.model.model)?, Precision::Int8, ontology.clone())?;
    let corrections = Workspaces::new(options.reading.clone());

    let progress = Arc::new(Progress::over(&listing.documents));
    let pipeline = Arc::new(pipeline.watched_by(progress.clone()));
    let inputs =
        listing.documents.into_iter().flat_map(move |path| readers::read_file(&path, &options.reading));
    let (mut warnings, bar) = (Warnings::default(), progress.clone());
    let inputs = inputs.inspect(move |input| {
        input.iter().flat_map(|it| &it.warnings).for_each(|it| bar.suspend(|| warnings.report(it)));
    });
    let mut results = pipeline.extract_all(inputs).map(|result| corrections.corrected(result?, &ontology));
    let written = results.try_fold(0, |written, result| match result {
        Ok(mut extraction) => {
            options.filter.apply(&mut extraction);
            progress.writing(&extraction.source, output.is_none(), || writer.write(&extraction))?;
            anyhow::Ok(written + 1)
        }
        Err(mistake) => {
            progress.suspend(|| failures.report(mistake));
            Ok(written)
        }
    });
    progress.finish();
    // A run in which everything failed leaves the last results where they are.
    if written? > 0 {
        writer.finish()?;
    }
    failures.exit_code()
}

fn check_output(output: Option<&Path>, documents: &[PathBuf], ontology: &Path) -> Result<()> {
    let Some(Ok(output)) = output.map(Path::canonicalize) else { return Ok(()) };
    let mut inputs = documents.iter().map(PathBuf::as_path).chain([ontology]);
    match inputs.find(|input| input.canonicalize().is_ok_and(|input| input.starts_with(&output))) {
        Some(input) => {
            bail!(
                "{} is an input, and `--output` would replace it or its folder\nhelp: choose another name",
                input.display()
            )
        }
        None => Ok(()),
    }
}
