//! One line of JSON a document.

use std::io::{self, Write};

use eventlens_events::{Event, Frame};
use serde::Serialize;

use super::WriteOptions;
use crate::{Date, Extraction, Language};

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    language: Language,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<Date>,
    events: Vec<PlacedEvent<'a>>,
    frame: Option<&'a Frame>,
    frames: &'a [Frame],
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    page_starts: &'a [usize],
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

#[derive(Serialize)]
struct PlacedEvent<'a> {
    #[serde(flatten)]
    event: &'a Event,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<usize>,
    #[serde(flatten)]
    place: Option<TriggerPlace>,
}

#[derive(Serialize)]
struct TriggerPlace {
    line: usize,
    column: usize,
    sentence: String,
}

pub fn write(out: &mut impl Write, extraction: &Extraction, options: WriteOptions) -> io::Result<()> {
    let Extraction { source, document, events, frames } = extraction;
    let places = options.with_places.then(|| extraction.places());
    let events = events.iter().map(|event| {
        let trigger = &event.trigger;
        let place = places.as_ref().map(|places| places.at(trigger.start)).map(|place| TriggerPlace {
            line: place.line,
            column: place.column,
            sentence: extraction.sentence_of(event),
        });
        PlacedEvent { event, page: source.page_at(trigger.start), place }
    });
    let line = Line {
        id: &source.id,
        language: source.language,
        date: source.date,
        events: events.collect(),
        frame: frames.first(),
        frames,
        path: options.with_places.then_some(&source.path),
        page_starts: &source.pages,
        text: options.with_text.then(|| document.text()),
    };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}
