//! `eventlens eval`: scores what `extract` would give for a corpus's text.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use eventlens_events::corpus::{Corpus, LabelledDocument, LabelledEvent};
use eventlens_events::score::Tally;
use eventlens_events::{Event, Ontology};
use eventlens_extractor::{Model, Precision};
use eventlens_formats::readers::Input;
use indicatif::ProgressBar;

use super::{Failures, ModelChoice};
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
    let origin = options.corpus.display().to_string();
    let Corpus { documents, mistakes, .. } = Corpus::read(&options.corpus)?;
    let mut failures = Failures::default();
    mistakes.into_iter().for_each(|mistake| failures.report(mistake));
    ensure!(documents.iter().any(|it| !it.events.is_empty()), "{origin}: it has no labelled events to score");
    let ontology = ontology_for(&documents, options.ontology.as_deref()).with_context(|| origin.clone())?;
    let precision = if options.float { Precision::Float } else { Precision::Int8 };
    let pipeline = Arc::new(Pipeline::open(&Model::open(&options.model.model)?, precision, ontology)?);

    let mut measures = Vec::new();
    let has_arguments =
        documents.iter().flat_map(|it| &it.events).any(|it| it.arguments.iter().flatten().count() > 0);
    // Where only some triggers are labelled, as in RAMS, a found one cannot be called wrong.
    let complete: Vec<_> = documents.iter().filter(|it| it.has_every_trigger).collect();
    if !complete.is_empty() {
        let found = predict(&pipeline, &origin, &complete, false)?;
        measures.push(("triggers", total(Tally::triggers, &complete, &found)));
        measures.extend(
            has_arguments.then(|| ("arguments, from text alone", total(Tally::arguments, &complete, &found))),
        );
    }
    if has_arguments {
        let all: Vec<_> = documents.iter().collect();
        let found = predict(&pipeline, &origin, &all, true)?;
        measures.push(("arguments, trigger given", total(Tally::arguments, &all, &found)));
    }
    write(options.format, &measures)?;
    failures.exit_code()
}

/// The named ontology, or else the first built-in one that has all the corpus's types.
fn ontology_for(documents: &[LabelledDocument], name: Option<&str>) -> Result<Ontology> {
    let check = |ontology: Ontology| {
        let mut events = documents.iter().flat_map(|document| &document.events);
        events.try_for_each(|event| ontology.type_index(&event.event_type).map(drop))?;
        Ok(ontology)
    };
    match name {
        Some(name) => check(Ontology::load(name)?),
        None => Ontology::built_in_names().find_map(|name| check(Ontology::load(name).ok()?).ok()).context(
            "no built-in ontology has all of its types\n\
             help: name one with `--ontology`; `eventlens ontology init` drafts one from the corpus",
        ),
    }
}

fn predict(
    pipeline: &Arc<Pipeline>,
    origin: &str,
    documents: &[&LabelledDocument],
    given: bool,
) -> Result<Vec<Vec<Event>>> {
    let inputs = documents.iter().map(|document| Input {
        triggers: given.then(|| document.events.iter().map(LabelledEvent::given_trigger).collect()),
        ..Input::unchecked(format!("{origin}: {}", document.id), document.text.clone())
    });
    let bar = ProgressBar::new(documents.len() as u64);
    let results = bar.wrap_iter(pipeline.extract_all(Vec::from_iter(inputs).into_iter().map(Ok)));
    let events = results.map(|result| Ok(result?.events)).collect();
    bar.finish_and_clear();
    events
}

fn total(
    tally: fn(&[LabelledEvent], &[Event]) -> Tally,
    gold: &[&LabelledDocument],
    found: &[Vec<Event>],
) -> Tally {
    gold.iter().zip(found).map(|(gold, found)| tally(&gold.events, found)).sum()
}

fn write(format: Format, measures: &[(&str, Tally)]) -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    if let Format::Text = format {
        writeln!(out, "{:26}  precision  recall     F1  correct  predicted    gold", "")?;
    }
    for &(measure, tally) in measures {
        let Tally { correct, predicted, gold } = tally;
        let (precision, recall, f1) = (tally.precision(), tally.recall(), tally.f1());
        match format {
            Format::Text => {
                writeln!(
                    out,
                    "{measure:26}  {precision:9.1}  {recall:6.1}  {f1:5.1}  {correct:7}  {predicted:9}  {gold:6}"
                )?;
            }
            Format::Jsonl => {
                let line = serde_json::json!({
                    "measure": measure, "precision": precision, "recall": recall, "f1": f1,
                    "correct": correct, "predicted": predicted, "gold": gold,
                });
                writeln!(out, "{line}")?;
            }
        }
    }
    Ok(())
}
