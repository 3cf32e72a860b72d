//! WikiEvents and OneIE. Their `text` does not match their offsets, so only `tokens` is read.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::tokens::Tokens;
use super::{LabelledArgument, LabelledDocument, LabelledEvent, Layout, from_json};

#[derive(Deserialize)]
struct Record {
    doc_id: String,
    sent_id: Option<String>,
    wnd_id: Option<String>,
    tokens: Vec<String>,
    sentences: Option<Sentences>,
    #[serde(default)]
    sentence_starts: Vec<usize>,
    #[serde(default)]
    entity_mentions: Vec<Entity>,
    event_mentions: Vec<Event>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Sentences {
    /// WikiEvents gives each one's tokens and its text.
    Tokenised(Vec<(Vec<IgnoredAny>, IgnoredAny)>),
    Other(IgnoredAny),
}

#[derive(Deserialize)]
struct Entity {
    id: String,
    start: usize,
    end: usize,
    entity_type: Option<String>,
}

#[derive(Deserialize)]
struct Event {
    event_type: String,
    trigger: Trigger,
    arguments: Option<Vec<Argument>>,
}

#[derive(Deserialize)]
struct Trigger {
    start: usize,
    end: usize,
}

#[derive(Deserialize)]
struct Argument {
    entity_id: String,
    role: String,
}

pub(super) fn parse(line: &str) -> Result<LabelledDocument, String> {
    let record: Record = from_json(line)?;
    let tokens = Tokens::join(&record.tokens);
    let mut spans = BTreeMap::new();
    let mut entities = Vec::new();
    for entity in record.entity_mentions {
        let span = tokens.span(entity.start, entity.end)?;
        spans.insert(entity.id, span);
        entities.extend(entity.entity_type.map(|role| LabelledArgument::new(role, span)));
    }
    let link = |argument: Argument| match spans.get(&argument.entity_id) {
        Some(&span) => Ok(LabelledArgument::new(argument.role, span)),
        None => Err(format!("argument {:?} is not among `entity_mentions`", argument.entity_id)),
    };
    let mut events = Vec::new();
    for event in record.event_mentions {
        let arguments = event.arguments.map(|all| all.into_iter().map(link).collect()).transpose()?;
        let trigger = tokens.span(event.trigger.start, event.trigger.end)?;
        events.push(LabelledEvent::new(event.event_type, trigger, arguments));
    }
    let lengths = match record.sentences {
        Some(Sentences::Tokenised(all)) => Vec::from_iter(all.iter().map(|(tokens, _)| tokens.len())),
        _ => {
            let ends = record.sentence_starts.iter().copied().skip(1).chain([record.tokens.len()]);
            ends.zip(&record.sentence_starts).map(|(end, &start)| end.saturating_sub(start)).collect()
        }
    };
    let layout = Layout { entity_ids: spans, ..tokens.layout(lengths) };
    let id = record.sent_id.or(record.wnd_id).unwrap_or(record.doc_id);
    Ok(LabelledDocument {
        id,
        text: tokens.text,
        events,
        has_every_trigger: true,
        rejected: Vec::new(),
        entities,
        questions: Vec::new(),
        layout,
    })
}
