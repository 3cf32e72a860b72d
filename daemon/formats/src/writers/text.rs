//! Results for a person to read: the frames, then each sentence with the events that its triggers name.
//! Colours are always written, and the stream drops them where they are not wanted.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use eventlens_events::{Event, Frame, Modality, repeats};

use super::WriteOptions;
use crate::{Extraction, frames};

const HEADING: Style = Style::new().bold().underline();
const TRIGGER: Style = AnsiColor::Magenta.on_default().bold();
const FRAME: Style = AnsiColor::Green.on_default().bold();
const ROLE: Style = AnsiColor::Cyan.on_default();
const CAUTION: Style = AnsiColor::Yellow.on_default();
const QUIET: Style = Style::new().dimmed();

pub fn write(out: &mut impl Write, extraction: &Extraction, options: WriteOptions) -> io::Result<()> {
    let Extraction { source, events, .. } = extraction;
    let places = options.with_places.then(|| extraction.places());
    let date = source.date.map(|date| format!(" {QUIET}{date}{QUIET:#}")).unwrap_or_default();
    if places.is_none() {
        writeln!(out, "{HEADING}{}{HEADING:#}{date}", printable(&source.id))?;
        if events.is_empty() {
            writeln!(out, "  {QUIET}no events{QUIET:#}")?;
        }
        writeln!(out)?;
        extraction.frames.iter().try_for_each(|frame| write_frame(out, extraction, frame))?;
    }
    let mut frames = places.as_ref().map(|_| extraction.first_frames_of_events()).into_iter().flatten();
    // In a list of places, each event has its own.
    let share_quote = |a: &Event, b: &Event| {
        places.is_none() && extraction.quote_of(&a.trigger) == extraction.quote_of(&b.trigger)
    };
    let mut repeats = repeats(events);
    for group in events.chunk_by(share_quote) {
        let start = group[0].trigger.start;
        if let Some(places) = &places {
            let record = source.line.map(|_| format!(" {}", printable(&source.id))).unwrap_or_default();
            writeln!(out, "{HEADING}{}{HEADING:#}{record}{date}", printable(&places.at(start).to_string()))?;
        }
        let page = source.page_at(start).map(|page| format!(" (page {page})")).unwrap_or_default();
        writeln!(out, "  {QUIET}{}{page}{QUIET:#}", printable(&extraction.sentence_of(&group[0])))?;
        group
            .iter()
            .try_for_each(|event| write_event(out, extraction, event, repeats.next() == Some(true)))?;
        if let Some(frame) = frames.next().flatten() {
            writeln!(out, "    {FRAME}frame{FRAME:#} {}", frames::summary(&extraction.frames[frame]))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_frame(out: &mut impl Write, extraction: &Extraction, frame: &Frame) -> io::Result<()> {
    let (subtype, trigger) = (&frame.subtype, extraction.words_of(&frame.trigger));
    writeln!(out, "  {FRAME}frame {subtype}{FRAME:#} \"{trigger}\" {QUIET}{:.2}{QUIET:#}", frame.score)?;
    write_roles(
        out,
        4,
        frames::filled(frame).map(|(role, value)| (role, frames::with_facts(value))).collect(),
    )?;
    writeln!(out)
}

fn write_event(
    out: &mut impl Write,
    extraction: &Extraction,
    event: &Event,
    is_repeat: bool,
) -> io::Result<()> {
    let (event_type, trigger) = (printable(&event.event_type), extraction.words_of(&event.trigger));
    write!(out, "    {TRIGGER}{event_type}{TRIGGER:#} \"{trigger}\" {QUIET}{:.2}{QUIET:#}", event.score)?;
    event.date.iter().try_for_each(|date| write!(out, " on {date}"))?;
    if is_repeat {
        write!(out, " {QUIET}(mentioned above){QUIET:#}")?;
    }
    match event.modality {
        Some(Modality::Generic) => writeln!(out, " {CAUTION}(in general){CAUTION:#}")?,
        Some(Modality::Other) => writeln!(out, " {CAUTION}(denied, planned or possible){CAUTION:#}")?,
        Some(Modality::Actual) | None => writeln!(out)?,
    }
    write_roles(out, 6, event.arguments.iter().map(|it| (&*it.role, extraction.argument_of(it))).collect())
}

fn write_roles(out: &mut impl Write, indent: usize, roles: Vec<(&str, String)>) -> io::Result<()> {
    let width = roles.iter().map(|(role, _)| role.chars().count()).max().unwrap_or(0);
    for (role, text) in roles {
        writeln!(out, "{:indent$}{ROLE}{:width$}{ROLE:#}  {text}", "", printable(role))?;
    }
    Ok(())
}

/// Text on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text
        .split(|c: char| c.is_whitespace() || c.is_control() || reorders(c))
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
