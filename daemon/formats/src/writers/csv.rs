//! One row an event, for a spreadsheet.

use std::io::{self, Write};

use eventlens_events::{Argument, Event, Frame, Mention, Modality};

use super::{WriteOptions, printable};
use crate::{Extraction, frames};

/// Excel takes a file for UTF-8 only if it has a byte order mark.
pub const MARK: &str = "\u{feff}";
/// Results are known by these columns, whatever follows them.
pub(super) const HEADER: &str = "id,date,type,trigger,modality,score,time,event_date,place,arguments,sentence,\
    path,line,column,page,start,end,frame_type,frame_subtype,frame_time,frame_place,frame_casualties,\
    frame_after_effects,frame_reason,frame_participant,frame_date,dead,injured,missing,at_least";

/// Excel's limit is 32,767 UTF-16 units.
const LONGEST_CELL: usize = 32_000;

/// The types, each role's words, the date, the numbers, and the names of those that are lower bounds.
type FrameCells = ([String; 2], [String; 6], Option<String>, [Option<u64>; 3], String);

pub(super) fn open(out: &mut impl Write) -> io::Result<()> {
    write!(out, "{MARK}{HEADER},incident\r\n")
}

/// A frame stands on one row, so that its numbers can be summed: that of its first event, or else one of
/// its own. A list of matches has no rows but theirs.
pub(super) fn write(out: &mut impl Write, extraction: &Extraction, options: WriteOptions) -> io::Result<()> {
    let Extraction { source, events, frames, .. } = extraction;
    let places = extraction.places();
    let mut rows = rows(out);
    let mut unwritten = Vec::from_iter(frames.iter().map(Some));
    let mut write = |trigger: &Mention, event: Option<&Event>, frame: Option<&Frame>| {
        let place = places.at(trigger.start);
        let [time, location, others] = event.map(|event| arguments(extraction, event)).unwrap_or_default();
        let row = (
            (as_text(&source.id), source.date),
            event.map(|event| as_text(&event.event_type)),
            as_text(&extraction.words_of(trigger)),
            event.and_then(|event| event.modality).map(Modality::name),
            event.map(|event| event.score),
            (as_text(&time), event.and_then(|event| event.date.as_ref())),
            (as_text(&location), as_text(&others), as_text(&extraction.sentence_at(trigger))),
            (as_text(place.path), place.line, place.column, place.page, trigger.start, trigger.end),
            frame.map(frame_cells).unwrap_or_default(),
            event.and_then(|event| event.incident),
        );
        rows.serialize(row).map_err(io_error)
    };
    for (event, frame) in events.iter().zip(extraction.first_frames_of_events()) {
        write(&event.trigger, Some(event), frame.and_then(|frame| unwritten[frame].take()))?;
    }
    for frame in unwritten.into_iter().flatten().filter(|_| !options.with_places) {
        write(&frame.trigger, None, Some(frame))?;
    }
    rows.flush()
}

pub fn rows<W: Write>(out: W) -> csv::Writer<W> {
    let mut format = csv::WriterBuilder::new();
    // Quotes keep a cell whole in a spreadsheet that also splits at semicolons.
    format.terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::NonNumeric);
    format.from_writer(out)
}

/// Keeps the kind, by which a closed pipe is known.
pub fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn frame_cells(frame: &Frame) -> FrameCells {
    let mut values = frame.roles.iter().map(|(_, value)| value.map(|it| as_text(&it.value)));
    let toll = frame.roles.casualties.as_ref().map(|it| it.toll.clone()).unwrap_or_default();
    let bounds = frames::counts(&toll).filter_map(|(name, _, is_bound)| is_bound.then_some(name));
    (
        [&frame.frame_type, &frame.subtype].map(|name| as_text(name)),
        std::array::from_fn(|_| values.next().flatten().unwrap_or_default()),
        frame.roles.time.as_ref().and_then(|time| time.date.clone()),
        [toll.dead, toll.injured, toll.missing],
        Vec::from_iter(bounds).join(" | "),
    )
}

/// The times, the places, and all other arguments with their roles.
fn arguments(extraction: &Extraction, event: &Event) -> [String; 3] {
    let mut cells = [const { Vec::new() }; 3];
    for argument @ Argument { role, .. } in &event.arguments {
        let words = extraction.argument_of(argument);
        match &*role.to_lowercase() {
            "time" => cells[0].push(words),
            "place" => cells[1].push(words),
            _ => cells[2].push(format!("{role}: {words}")),
        }
    }
    cells.map(|parts| parts.join(" | "))
}

/// An apostrophe stops a spreadsheet from taking text for a formula.
pub fn as_text(text: &str) -> String {
    let text = printable(&text[..text.floor_char_boundary(LONGEST_CELL)]);
    if text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) { format!("'{text}") } else { text }
}
