//! Events for a person to read: each sentence, then the events that its triggers name. Colours are
//! always written, and the stream drops them where they are not wanted.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use eventlens_events::{Document, Event, Modality, WordSpan};

use crate::Extraction;

const HEADING: Style = Style::new().bold().underline();
const TRIGGER: Style = AnsiColor::Magenta.on_default().bold();
const ROLE: Style = AnsiColor::Cyan.on_default();
const CAUTION: Style = AnsiColor::Yellow.on_default();
const QUIET: Style = Style::new().dimmed();

/// A longer sentence is shown in stretches of this many words.
const LONGEST_QUOTE: usize = 80;

pub fn write(out: &mut impl Write, extraction: &Extraction) -> io::Result<()> {
    let Extraction { id, document, events, .. } = extraction;
    writeln!(out, "{HEADING}{}{HEADING:#}", printable(id))?;
    if events.is_empty() {
        writeln!(out, "  {QUIET}no events{QUIET:#}")?;
    }
    for group in events.chunk_by(|a, b| quoted_words(document, a) == quoted_words(document, b)) {
        if let Some(words) = quoted_words(document, &group[0]) {
            writeln!(out, "\n  {QUIET}{}{QUIET:#}", printable(&document.mention(words).text))?;
        }
        group.iter().try_for_each(|event| write_event(out, event))?;
    }
    writeln!(out)
}

fn quoted_words(document: &Document, event: &Event) -> Option<WordSpan> {
    let word = document.words_of_chars(event.trigger.span())?.start;
    let sentence = document.sentence_of(word);
    let start = word - (word - sentence.start) % LONGEST_QUOTE;
    Some(WordSpan::new(start, sentence.end.min(start + LONGEST_QUOTE)))
}

fn write_event(out: &mut impl Write, event: &Event) -> io::Result<()> {
    let (event_type, trigger) = (printable(&event.event_type), printable(&event.trigger.text));
    write!(out, "    {TRIGGER}{event_type}{TRIGGER:#} \"{trigger}\" {QUIET}{:.2}{QUIET:#}", event.score)?;
    match event.modality {
        Some(Modality::Generic) => writeln!(out, " {CAUTION}(in general){CAUTION:#}")?,
        Some(Modality::Other) => writeln!(out, " {CAUTION}(denied, planned or possible){CAUTION:#}")?,
        Some(Modality::Actual) | None => writeln!(out)?,
    }
    let width = event.arguments.iter().map(|argument| argument.role.chars().count()).max().unwrap_or(0);
    for argument in &event.arguments {
        let (role, text) = (printable(&argument.role), printable(&argument.mention.text));
        writeln!(out, "      {ROLE}{role:width$}{ROLE:#}  {text}")?;
    }
    Ok(())
}

/// Text on one line, with nothing in it that a terminal would obey.
fn printable(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
