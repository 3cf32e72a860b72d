//! Scores triggers and arguments.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use eventlens_analysis::{Analysis, Found, Inputs, arguments, coreferent_arguments};
use eventlens_coreference::ChainFile;
use eventlens_events::corpus::{Corpus, LabelledDocument, LabelledEvent};
use eventlens_events::score::Tally;
use eventlens_events::{Event, Ontology};
use eventlens_formats::readers::Input;
use indicatif::ProgressBar;

use super::analysis::{self, read_predictions};
use super::{Options, table};
use crate::cli::Failures;
use crate::pipeline::Pipeline;

const TRIGGER_GIVEN: &str = "arguments, trigger given";

pub fn run(options: &Options, Corpus { format, documents, mistakes }: Corpus) -> Result<ExitCode> {
    let origin = options.corpus.display().to_string();
    let mut failures = Failures::default();
    mistakes.into_iter().for_each(|mistake| failures.report(mistake));
    ensure!(documents.iter().any(|it| !it.events.is_empty()), "{origin}: it has no labelled events to score");
    let analyses = &options.analyses;
    analyses.check_outputs(&options.corpus, format)?;
    let chains = analyses.chains.as_ref().map(|path| ChainFile::read(path, &documents)).transpose()?;
    let against = analyses.against.as_ref().map(|path| read_predictions(path, &documents)).transpose()?;
    let counted = analyses.counted()?;

    let (mut measures, found) = match &analyses.predictions {
        Some(path) => of_file(&documents, read_predictions(path, &documents)?),
        None => {
            let ontology =
                ontology_for(&documents, options.ontology.as_deref()).with_context(|| origin.clone())?;
            of_model(&options.pipeline(ontology)?, &origin, &documents)?
        }
    };
    let chains = chains.as_ref().map(|file| &file.0[..]);
    measures
        .extend(chains.map(|it| ("the same, by coreference", coreferent_arguments(&documents, &found, it))));
    analyses.save(&origin, &documents, &found)?;
    match analyses.form() {
        None => table::write(options.format, &measures)?,
        Some(form) => {
            let counted = counted.as_ref().map_or(&documents, |corpus| &corpus.documents);
            let inputs =
                Inputs { documents: &documents, found: &found, against: against.as_deref(), chains, counted };
            let origin = analyses.origin(&options.corpus, options.models.first().map(String::as_str))?;
            analysis::write(form, &Analysis::new(&inputs, &measures, origin))?;
        }
    }
    failures.exit_code()
}

/// The measures, and the events of each document that the last one is of.
type Scored = (Vec<(&'static str, Tally)>, Vec<Vec<Event>>);

fn of_model(pipeline: &Arc<Pipeline>, origin: &str, documents: &[LabelledDocument]) -> Result<Scored> {
    let (mut measures, mut found) = (Vec::new(), vec![Vec::new(); documents.len()]);
    // Where only some triggers are labelled, as in RAMS, a found one cannot be called wrong.
    let complete: Vec<_> = documents.iter().filter(|it| it.has_every_trigger).collect();
    if !complete.is_empty() {
        let places = found.iter_mut().zip(documents).filter(|(_, it)| it.has_every_trigger);
        places
            .zip(predict(pipeline, origin, &complete, false)?)
            .for_each(|((place, _), events)| *place = events);
        measures = from_text_alone(documents, &found);
    }
    if has_arguments(documents) {
        found = predict(pipeline, origin, &Vec::from_iter(documents), true)?;
        measures.push((TRIGGER_GIVEN, arguments(documents, &found)));
    }
    Ok((measures, found))
}

/// A system is taken to have been given the triggers if it has no others.
fn of_file(documents: &[LabelledDocument], found: Vec<Vec<Event>>) -> Scored {
    let triggers = total(Tally::triggers, documents, &found);
    let measures = if has_arguments(documents) && triggers.correct == triggers.predicted {
        vec![(TRIGGER_GIVEN, arguments(documents, &found))]
    } else {
        from_text_alone(documents, &found)
    };
    (measures, found)
}

fn from_text_alone(documents: &[LabelledDocument], found: &Found) -> Vec<(&'static str, Tally)> {
    let arguments = || ("arguments, from text alone", total(Tally::arguments, documents, found));
    let triggers = ("triggers", total(Tally::triggers, documents, found));
    [triggers].into_iter().chain(has_arguments(documents).then(arguments)).collect()
}

fn has_arguments(documents: &[LabelledDocument]) -> bool {
    documents.iter().flat_map(|it| &it.events).any(|it| it.arguments.iter().flatten().count() > 0)
}

/// The named ontology, or else the first built-in one that has all the corpus's types.
pub fn ontology_for(documents: &[LabelledDocument], name: Option<&str>) -> Result<Ontology> {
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

/// Over the documents in which every trigger is labelled.
fn total(tally: fn(&[LabelledEvent], &[Event]) -> Tally, gold: &[LabelledDocument], found: &Found) -> Tally {
    let complete = gold.iter().zip(found).filter(|(gold, _)| gold.has_every_trigger);
    complete.map(|(gold, found)| tally(&gold.events, found)).sum()
}
