//! One row an event, for a spreadsheet.

use std::io::{self, Write};

use eventlens_events::{Argument, Event, Modality};

use super::printable;
use crate::Extraction;

/// Excel takes a file for UTF-8 only if it has a byte order mark.
const MARK: &str = "\u{feff}";
pub const HEADER: &str =
    "id,date,type,trigger,modality,score,time,place,arguments,sentence,path,line,column,page,start,end";

/// Excel's limit is 32,767 UTF-16 units.
const LONGEST_CELL: usize = 32_000;

pub fn open(out: &mut impl Write) -> io::Result<()> {
    write!(out, "{MARK}{HEADER}\r\n")
}

pub fn write(out: &mut impl Write, extraction: &Extraction) -> io::Result<()> {
    let Extraction { source, events, .. } = extraction;
    let places = extraction.places();
    let mut format = csv::WriterBuilder::new();
    // Quotes keep a cell whole in a spreadsheet that also splits at semicolons.
    format.terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::NonNumeric);
    let mut rows = format.from_writer(out);
    for event in events {
        let place = places.at(event.trigger.start);
        let [time, location, others] = arguments(extraction, event);
        let row = (
            as_text(&source.id),
            source.date,
            as_text(&event.event_type),
            as_text(&extraction.words_of(&event.trigger)),
            event.modality.map(Modality::name),
            event.score,
            as_text(&time),
            as_text(&location),
            as_text(&others),
            as_text(&extraction.sentence_of(event)),
            as_text(place.path),
            (place.line, place.column, place.page, event.trigger.start, event.trigger.end),
        );
        rows.serialize(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
    }
    rows.flush()
}

/// The times, the places, and all other arguments with their roles.
fn arguments(extraction: &Extraction, event: &Event) -> [String; 3] {
    let mut cells = [const { Vec::new() }; 3];
    for Argument { role, mention, .. } in &event.arguments {
        let words = extraction.words_of(mention);
        match &*role.to_lowercase() {
            "time" => cells[0].push(words),
            "place" => cells[1].push(words),
            _ => cells[2].push(format!("{role}: {words}")),
        }
    }
    cells.map(|parts| parts.join(" | "))
}

/// An apostrophe stops a spreadsheet from taking text for a formula.
fn as_text(text: &str) -> String {
    let text = printable(&text[..text.floor_char_boundary(LONGEST_CELL)]);
    if text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) { format!("'{text}") } else { text }
}
