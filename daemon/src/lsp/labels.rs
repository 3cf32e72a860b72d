//! Events in a few words.

use eventlens_formats::writers::printable;
use eventlens_plugin_api::{Event, Modality};

const LONGEST_QUOTE: usize = 60;

/// "life.die", "life.die?" if the text does not say that it happened, "life.die ✓" once corrected.
pub fn type_label(event: &Event) -> String {
    let doubt = if event.modality == Some(Modality::Other) { "?" } else { "" };
    format!("{}{doubt}{}", event.event_type, if event.corrected { " ✓" } else { "" })
}

/// "victim: three soldiers, place: Kabul"
pub fn arguments(event: &Event) -> String {
    let arguments =
        event.arguments.iter().map(|argument| format!("{}: {}", argument.role, short(&argument.text)));
    arguments.collect::<Vec<_>>().join(", ")
}

/// "life.die (victim: three soldiers, place: Kabul)"
pub fn summary(event: &Event) -> String {
    match arguments(event).as_str() {
        "" => type_label(event),
        arguments => format!("{} ({arguments})", type_label(event)),
    }
}

/// A document's words on one short line.
pub fn short(text: &str) -> String {
    cut(text, LONGEST_QUOTE)
}

pub fn cut(text: &str, chars: usize) -> String {
    let text = printable(text);
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
