//! Drafts an ontology from the labels of a corpus.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{EventType, Ontology, Role, Sources, SpanStyle, name_in_words};
use crate::corpus::LabelledDocument;
use crate::text::Offsets;

/// What a corpus shows of one type: how often each trigger word and each role occurs.
#[derive(Default)]
struct Usage<'a> {
    triggers: IndexMap<String, usize>,
    roles: IndexMap<&'a str, usize>,
}

impl Ontology {
    /// Every type and role of the documents, with plain wording for a person to improve.
    pub fn draft<'a>(name: &str, documents: impl IntoIterator<Item = &'a LabelledDocument>) -> Self {
        let mut types = BTreeMap::<&str, Usage>::new();
        let (mut arguments, mut argument_words) = (0, 0);
        for document in documents {
            let offsets = Offsets::new(&document.text);
            let text = |span: crate::CharSpan| {
                let byte = |char| offsets.byte_at(&document.text, char);
                byte(span.start).zip(byte(span.end)).map_or("", |(start, end)| &document.text[start..end])
            };
            for event in &document.events {
                let usage = types.entry(&event.event_type).or_default();
                *usage.triggers.entry(text(event.trigger).to_lowercase()).or_default() += 1;
                for argument in event.arguments.iter().flatten() {
                    *usage.roles.entry(&argument.role).or_default() += 1;
                    arguments += 1;
                    argument_words += text(argument.span).split_whitespace().count();
                }
            }
        }
        let spans = match argument_words as f64 / f64::from(arguments) {
            ..1.6 => SpanStyle::Head,
            3.5.. => SpanStyle::Clause,
            _ => SpanStyle::Phrase,
        };
        let types = types.into_iter().map(|(name, usage)| usage.into_type(name)).collect();
        Self { name: name.into(), description: "Drafted from a labelled corpus.".into(), spans, types }
    }
}

impl Usage<'_> {
    fn into_type(self, name: &str) -> EventType {
        let typical: Vec<_> = commonest_first(self.triggers).take(4).collect();
        EventType {
            name: name.into(),
            description: format!("{}: {}.", name_in_words(name), typical.join(", ")),
            roles: commonest_first(self.roles).map(Role::drafted).collect(),
            from: Sources::default(),
        }
    }
}

fn commonest_first<T>(counts: IndexMap<T, usize>) -> impl Iterator<Item = T> {
    counts.sorted_by(|_, a, _, b| Reverse(a).cmp(&Reverse(b))).map(|(item, _)| item)
}

impl Role {
    fn drafted(name: &str) -> Self {
        let question = match name_in_words(name).as_str() {
            _ if name.ends_with('?') => name.into(),
            "time" | "date" => "When did it happen?".into(),
            "place" | "location" => "Where did it happen?".into(),
            words => format!("Who or what is the {words}?"),
        };
        Self { name: name.into(), question, from: Sources::default() }
    }
}
