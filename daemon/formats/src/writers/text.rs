//! Events for a person to read: each sentence, then the events that its triggers name. Colours are
//! always written, and the stream drops them where they are not wanted.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use eventlens_events::{Event, Modality};

use super::WriteOptions;
use crate::Extraction;

const HEADING: Style = Style::new().bold().underline();
const TRIGGER: Style = AnsiColor::Magenta.on_default().bold();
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
    }
    // In a list of places, each event has its own.
    let share_quote =
        |a: &Event, b: &Event| places.is_none() && extraction.quote_of(a) == extraction.quote_of(b);
    for group in events.chunk_by(share_quote) {
        let start = group[0].trigger.start;
        if let Some(places) = &places {
            let record = source.line.map(|_| format!(" {}", printable(&source.id))).unwrap_or_default();
            writeln!(out, "{HEADING}{}{HEADING:#}{record}{date}", printable(&places.at(start).to_string()))?;
        }
        let page = source.page_at(start).map(|page| format!(" (page {page})")).unwrap_or_default();
        writeln!(out, "  {QUIET}{}{page}{QUIET:#}", printable(&extraction.sentence_of(&group[0])))?;
        group.iter().try_for_each(|event| write_event(out, extraction, event))?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_event(out: &mut impl Write, extraction: &Extraction, event: &Event) -> io::Result<()> {
    let (event_type, trigger) = (printable(&event.event_type), extraction.words_of(&event.trigger));
    write!(out, "    {TRIGGER}{event_type}{TRIGGER:#} \"{trigger}\" {QUIET}{:.2}{QUIET:#}", event.score)?;
    match event.modality {
        Some(Modality::Generic) => writeln!(out, " {CAUTION}(in general){CAUTION:#}")?,
        Some(Modality::Other) => writeln!(out, " {CAUTION}(denied, planned or possible){CAUTION:#}")?,
        Some(Modality::Actual) | None => writeln!(out)?,
    }
    let width = event.arguments.iter().map(|argument| argument.role.chars().count()).max().unwrap_or(0);
    for argument in &event.arguments {
        let (role, text) = (printable(&argument.role), extraction.words_of(&argument.mention));
        writeln!(out, "      {ROLE}{role:width$}{ROLE:#}  {text}")?;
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
