//! The lines of one `.ann` file.

use std::collections::HashMap;

use eventlens_events::corpus::brat::{ARGUMENT, Configuration, EVIDENCE, FRAME, MODALITY};
use eventlens_events::{CharSpan, Frame, Mention};

use crate::{Extraction, frames};

#[derive(Default)]
struct Standoff {
    lines: String,
    /// The number of each marked span, by its type. Events that share an argument share its mark.
    marks: HashMap<(String, CharSpan), usize>,
    notes: usize,
    relations: usize,
}

pub fn annotations(
    Extraction { events, frames, .. }: &Extraction,
    configuration: &mut Configuration,
) -> String {
    let mut standoff = Standoff::default();
    for (number, event) in (1..).zip(events) {
        let roles = event.arguments.iter().map(|argument| argument.role.as_str());
        let (event_type, roles) = configuration.declare(&event.event_type, roles);
        let mut line = format!("E{number}\t{event_type}:T{}", standoff.mark(&event_type, &event.trigger));
        for (index, (role, argument)) in roles.iter().zip(&event.arguments).enumerate() {
            // brat numbers a role from its second use on.
            let uses = roles[..=index].iter().filter(|it| *it == role).count();
            let suffix = if uses > 1 { uses.to_string() } else { String::new() };
            line += &format!(" {role}{suffix}:T{}", standoff.mark(ARGUMENT, &argument.mention));
        }
        standoff.lines += &format!("{line}\n");
        let date = event.date.as_ref().map(|date| format!(", date {date}")).unwrap_or_default();
        standoff.note(&format!("E{number}"), &format!("score {:.2}{date}", event.score));
        if let Some(modality) = event.modality {
            standoff.lines += &format!("A{number}\t{MODALITY} E{number} {}\n", modality.name());
        }
    }
    frames.iter().for_each(|frame| standoff.frame(frame));
    standoff.lines
}

impl Standoff {
    /// Not as an event, which training would read back as a label.
    fn frame(&mut self, frame: &Frame) {
        let (trigger, mut note) = (self.mark(FRAME, &frame.trigger), frame.subtype.clone());
        for (role, value) in frames::filled(frame) {
            note += &format!(" | {role}: {}", frames::with_facts(value));
            for mention in &value.evidence {
                let evidence = self.mark(EVIDENCE, mention);
                self.relations += 1;
                self.lines +=
                    &format!("R{}\t{FRAME}-{role} Arg1:T{trigger} Arg2:T{evidence}\n", self.relations);
            }
        }
        self.note(&format!("T{trigger}"), &note);
    }

    fn note(&mut self, target: &str, note: &str) {
        self.notes += 1;
        self.lines += &format!("#{}\tAnnotatorNotes {target}\t{note}\n", self.notes);
    }

    fn mark(&mut self, kind: &str, mention: &Mention) -> usize {
        let next = self.marks.len() + 1;
        *self.marks.entry((kind.into(), mention.span())).or_insert_with(|| {
            let (offsets, texts) = fragments(mention);
            self.lines += &format!("T{next}\t{kind} {}\t{}\n", offsets.join(";"), texts.join(" "));
            next
        })
    }
}

/// A line of standoff cannot hold a line break or a tab, so a mention is cut around them.
fn fragments(mention: &Mention) -> (Vec<String>, Vec<&str>) {
    let mut start = mention.start;
    let parts = mention.text.split(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'));
    let fragments = parts.filter_map(|part| {
        let first = start + part.chars().take_while(|c| c.is_whitespace()).count();
        start += part.chars().count() + 1;
        let text = part.trim();
        (!text.is_empty()).then(|| (format!("{first} {}", first + text.chars().count()), text))
    });
    fragments.unzip()
}
