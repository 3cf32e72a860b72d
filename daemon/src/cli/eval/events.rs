//! Scores triggers and arguments.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use eventlens_events::corpus::{Corpus, LabelledDocument, LabelledEvent};
use eventlens_events::score::Tally;
use eventlens_events::{Event, Ontology};
use eventlens_formats::readers::Input;
use indicatif::ProgressBar;

use super::{Options, table};
use crate::cli::Failures;
use crate::pipeline::Pipeline;

pub fn run(options: &Options) -> Result<ExitCode> {
    let origin = options.corpus.display().to_string();
    let Corpus { documents, mistakes, .. } = Corpus::read(&options.corpus)?;
    let mut failures = Failures::default();
    mistakes.into_iter().for_each(|mistake| failures.report(mistake));
    ensure!(documents.iter().any(|it| !it.events.is_empty()), "{origin}: it has no labelled events to score");
    let ontology = ontology_for(&documents, options.ontology.as_deref()).with_context(|| origin.clone())?;
    let pipeline = options.pipeline(ontology)?;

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
    table::write(options.format, &measures)?;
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
