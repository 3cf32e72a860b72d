//! `eventlens extract`.

mod notes;
mod plan;
mod progress;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use eventlens_extractor::{Aggregator, Precision};
use eventlens_formats::Extraction;
use eventlens_formats::readers::{self, Listing, ReadOptions};

use self::notes::{Warnings, note_left_out};
use self::plan::Batch;
use self::progress::Progress;
use super::aggregator::AggregatorChoice;
use super::output::{Filter, OutputOptions};
use super::{Failures, ModelChoice};
use crate::corrections::Workspaces;
use crate::models::Models;
use crate::pipeline::Pipeline;

#[derive(Args, Default)]
pub struct Options {
    /// Documents, collections, folders of them, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// A built-in ontology, or a TOML file [default: as the nearest eventlens.toml says, or else news]
    #[arg(long, value_name = "NAME|FILE")]
    ontology: Option<String>,

    #[command(flatten)]
    model: ModelChoice,

    #[command(flatten)]
    aggregator: AggregatorChoice,

    #[command(flatten)]
    output: OutputOptions,

    #[command(flatten)]
    filter: Filter,

    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let output = options.output.output.as_deref();
    let listing = Listing::of(&options.paths, output);
    let models = Arc::new(Models::new(Precision::Int8));
    let batches = plan::batches(&listing.documents, &options, &models)?;
    for filter in &options.filter.types {
        let checks = batches.iter().map(|batch| batch.lens.ontology.check_type_filter(filter));
        checks.reduce(Result::or).transpose()?;
    }
    check_output(output, &listing.documents, Path::new(options.ontology.as_deref().unwrap_or_default()))?;
    let mut failures = Failures::default();
    listing.mistakes.iter().for_each(|mistake| failures.report(mistake));
    note_left_out(&listing);
    if batches.is_empty() {
        return failures.exit_code();
    }
    let aggregation = options.aggregator.open()?;
    let mut writer = options.output.writer(false)?;
    batches.iter().for_each(|batch| writer.declare(&batch.lens.ontology));
    let run = Run::new(&options, aggregation.aggregator(), &listing, &mut failures, output.is_none());
    let written = run.all(batches, &models, &mut |extraction| writer.write(extraction));
    aggregation.finish();
    // A run in which everything failed leaves the last results where they are.
    if written? > 0 {
        writer.finish()?;
    }
    failures.exit_code()
}

/// Hands on the results for a listing, as `run` would write them. Gives how many there were.
pub(super) fn each(
    listing: &Listing,
    (model, reading): (ModelChoice, ReadOptions),
    failures: &mut Failures,
    take: Take,
) -> Result<usize> {
    let (options, models) =
        (Options { model, reading, ..Options::default() }, Arc::new(Models::new(Precision::Int8)));
    let batches = plan::batches(&listing.documents, &options, &models)?;
    listing.mistakes.iter().for_each(|mistake| failures.report(mistake));
    note_left_out(listing);
    Run::new(&options, options.aggregator.open()?.aggregator(), listing, failures, false)
        .all(batches, &models, take)
}

type Take<'a> = &'a mut dyn FnMut(&Extraction) -> std::io::Result<()>;

struct Run<'a> {
    options: &'a Options,
    aggregator: Arc<dyn Aggregator>,
    progress: Arc<Progress>,
    failures: &'a mut Failures,
    /// Whether results may come to the screen while the bar is on it.
    may_show: bool,
}

impl<'a> Run<'a> {
    fn new(
        options: &'a Options,
        aggregator: Arc<dyn Aggregator>,
        listing: &Listing,
        failures: &'a mut Failures,
        may_show: bool,
    ) -> Self {
        Self {
            options,
            aggregator,
            progress: Arc::new(Progress::over(&listing.documents)),
            failures,
            may_show,
        }
    }

    fn all(mut self, batches: Vec<Batch>, models: &Arc<Models>, take: Take) -> Result<usize> {
        let written = batches.into_iter().map(|batch| self.extract(batch, models, take)).sum();
        self.progress.finish();
        written
    }

    /// Gives how many documents were written.
    fn extract(
        &mut self,
        Batch { paths, lens, reading }: Batch,
        models: &Arc<Models>,
        take: Take,
    ) -> Result<usize> {
        let Self { options, aggregator, progress, failures, may_show } = self;
        let (ontology, corrections) = (lens.ontology.clone(), Workspaces::new(reading.clone()));
        let pipeline = Pipeline::new(lens, models.clone()).aggregating(Some(aggregator.clone()));
        let pipeline = Arc::new(pipeline.watched_by(progress.clone()));
        let inputs = paths.into_iter().flat_map(move |path| readers::read_file(&path, &reading));
        let (mut warnings, bar) = (Warnings::default(), progress.clone());
        let inputs = inputs.inspect(move |input| {
            input.iter().flat_map(|it| &it.warnings).for_each(|it| bar.suspend(|| warnings.report(it)));
        });
        let mut written = 0;
        for result in pipeline.extract_all(inputs) {
            match (result.and_then(|it| corrections.corrected(it, &ontology)), pipeline.fault()) {
                (Ok(mut extraction), _) => {
                    options.filter.apply(&mut extraction);
                    progress.writing(&extraction.source, *may_show, || take(&extraction))?;
                    written += 1;
                }
                (Err(_), Some(fault)) => bail!(fault.clone()),
                (Err(mistake), None) => progress.suspend(|| failures.report(mistake)),
            }
        }
        Ok(written)
    }
}

pub(super) fn check_output(output: Option<&Path>, documents: &[PathBuf], ontology: &Path) -> Result<()> {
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
