//! Measures the linking of mentions on events that are labelled with their `incident`: `incidents FILE`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use eventlens_coreference::{link_mentions, name_pronouns};
use eventlens_events::mistake::read_text;
use eventlens_events::score::Tally;
use eventlens_events::{Document, Event};
use serde_json::Value;

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).map(PathBuf::from).context("name a JSONL file")?;
    let (mut linked, mut by_type) = (Tally::default(), Tally::default());
    for line in read_text(&path)?.lines() {
        let mut record: Value = serde_json::from_str(line)?;
        let document = Document::new(record["text"].as_str().context("a record has no text")?);
        let labelled = record["events"].as_array_mut().context("a record has no events")?;
        let gold: Vec<Event> = labelled.iter_mut().map(event).collect::<Result<_>>()?;
        let mut events = gold.clone();
        name_pronouns(&mut events, &document);
        link_mentions(&mut events, &document);
        for (one, other) in (0..gold.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let is_true = gold[one].incident == gold[other].incident;
            let pair = |is_linked: bool| Tally {
                correct: (is_linked && is_true).into(),
                predicted: is_linked.into(),
                gold: is_true.into(),
            };
            linked += pair(events[one].incident == events[other].incident);
            by_type += pair(gold[one].event_type == gold[other].event_type);
        }
    }
    for (name, it) in [("the rules", linked), ("all of one type", by_type)] {
        let (precision, recall) = (it.precision(), it.recall());
        println!(
            "{name}: precision {precision:.1}% of {} pairs, recall {recall:.1}% of {}",
            it.predicted, it.gold
        );
    }
    Ok(())
}

/// Labels have no scores.
fn event(labelled: &mut Value) -> Result<Event> {
    labelled["score"] = 1.into();
    labelled["arguments"].as_array_mut().into_iter().flatten().for_each(|it| it["score"] = 1.into());
    Ok(serde_json::from_value(labelled.take())?)
}
