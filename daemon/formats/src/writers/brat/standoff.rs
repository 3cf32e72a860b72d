//! The lines of one `.ann` file.

use std::collections::HashMap;

use eventlens_events::corpus::brat::{ARGUMENT, Configuration, MODALITY};
use eventlens_events::{CharSpan, Event, Mention};

#[derive(Default)]
struct Standoff {
    lines: String,
    /// The number of each marked span, by its type. Events that share an argument share its mark.
    marks: HashMap<(String, CharSpan), usize>,
}

pub fn annotations(events: &[Event], configuration: &mut Configuration) -> String {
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
        standoff.lines += &format!("{line}\n#{number}\tAnnotatorNotes E{number}\tscore {:.2}\n", event.score);
        if let Some(modality) = event.modality {
            standoff.lines += &format!("A{number}\t{MODALITY} E{number} {}\n", modality.name());
        }
    }
    standoff.lines
}

impl Standoff {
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
