//! A passage as one line of a corpus. The fields of the original record that hold no text or offsets are kept.

use std::collections::BTreeMap;

use eventlens_events::corpus::{Format, LabelledDocument, rams_role};
use serde_json::{Map, Value, json};

use crate::{Label, Passage, PassageEvent, TokenSpan};

type Object = Map<String, Value>;

/// Gives the function that writes each passage made from `original`, under an id. A format other than
/// RAMS or OneIE is written as eventlens JSONL.
pub fn record(format: Format, original: &LabelledDocument) -> impl Fn(&str, &Passage) -> Value + use<> {
    let original: Object = serde_json::from_str(&original.layout.record).unwrap_or_default();
    move |id, passage| {
        let fields = match format {
            Format::Rams => rams(id, passage, &original),
            Format::OneIe => oneie(id, passage, &original),
            _ => own(id, passage, &original),
        };
        with_notes(fields, Some(&original))
    }
}

/// Adds the original's numbers, flags and strings, such as `split` or `incident`, where `fields` has no such key.
fn with_notes(mut fields: Value, original: Option<&Object>) -> Value {
    if let Some(fields) = fields.as_object_mut() {
        for (key, value) in original.into_iter().flatten() {
            let is_note = !value.is_object() && value.as_array().is_none_or(Vec::is_empty);
            if is_note && !fields.contains_key(key) {
                fields.insert(key.clone(), value.clone());
            }
        }
    }
    fields
}

impl Passage {
    fn words(&self, span: TokenSpan) -> Vec<&str> {
        self.tokens[span.range()].iter().map(|token| token.text.as_str()).collect()
    }
}

fn rams(id: &str, passage: &Passage, original: &Object) -> Value {
    let links = original.get("gold_evt_links").and_then(Value::as_array).into_iter().flatten();
    let full_roles = Vec::from_iter(links.filter_map(|link| link[2].as_str()));
    let inclusive = |span: TokenSpan| [span.start, span.end - 1];
    let (mut triggers, mut entities, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for event in passage.events.iter().filter(|event| event.arguments.is_some()) {
        triggers.push(json!([event.trigger.start, event.trigger.end - 1, [[event.event_type, 1.0]]]));
        // Two labels of one event can end in the same role, as "arg01participant" and "arg02participant" do.
        let mut unused = full_roles.clone();
        for Label { role, span } in event.labels() {
            let role = unused
                .iter()
                .position(|it| rams_role(it) == role)
                .map_or(role.as_str(), |at| unused.remove(at));
            entities.push(json!([span.start, span.end - 1, [[role, 1.0]]]));
            links.push(json!([inclusive(event.trigger), inclusive(*span), role]));
        }
    }
    let sentences = Vec::from_iter(passage.sentences().map(|sentence| passage.words(sentence)));
    json!({"doc_key": id, "sentences": sentences, "evt_triggers": triggers, "ent_spans": entities, "gold_evt_links": links})
}

fn oneie(id: &str, passage: &Passage, original: &Object) -> Value {
    let text = |span| passage.words(span).join(" ");
    let mention = |span: TokenSpan| json!({"start": span.start, "end": span.end, "text": text(span), "sent_idx": passage.sentence_of(span.start)});
    let entity_id = |span: TokenSpan| format!("{id}-T{}-{}", span.start, span.end);
    let arguments = passage.events.iter().flat_map(PassageEvent::labels).map(|it| (it.span, None));
    let typed = passage.entities.iter().map(|it| (it.span, Some(&it.role)));
    let mut types = BTreeMap::new();
    types.extend(arguments.chain(typed));
    let entities = types.into_iter().map(|(span, entity_type)| {
        let mut entity = mention(span);
        entity["id"] = entity_id(span).into();
        entity_type.into_iter().for_each(|it| entity["entity_type"] = it.as_str().into());
        entity
    });
    let events = passage.events.iter().map(|event| {
        let argument = |it: &Label| json!({"entity_id": entity_id(it.span), "role": it.role, "text": text(it.span)});
        json!({
            "id": format!("{id}-E{}", event.index + 1), "event_type": event.event_type, "trigger": mention(event.trigger),
            "arguments": event.arguments.as_ref().map(|all| Vec::from_iter(all.iter().map(argument))),
        })
    });
    let mut record = json!({
        "doc_id": id, "tokens": passage.words(passage.whole()), "entity_mentions": Vec::from_iter(entities),
        "relation_mentions": [], "event_mentions": Vec::from_iter(events),
    });
    for key in original.keys() {
        record[key] = match key.as_str() {
            "sent_id" | "wnd_id" => id.into(),
            "text" | "sentence" => text(passage.whole()).into(),
            "sentence_starts" => json!(passage.sentence_starts),
            "sentences" => wikievents_sentences(passage),
            _ => continue,
        };
    }
    record
}

/// Each sentence's tokens with their places in the text, and its own text.
fn wikievents_sentences(passage: &Passage) -> Value {
    let mut end = 0;
    let sentence = |span| {
        let words = passage.words(span);
        let placed = Vec::from_iter(words.iter().map(|word| {
            let start = end;
            end += word.chars().count() + 1;
            (word, start, end - 1)
        }));
        json!([placed, words.join(" ")])
    };
    passage.sentences().map(sentence).collect()
}

fn own(id: &str, passage: &Passage, original: &Object) -> Value {
    let places = passage.places(0);
    let mention = |span: TokenSpan| json!({"text": passage.quote(span), "start": places[span.start].start, "end": places[span.end - 1].end});
    let label = |label: &Label| with_notes(json!({"role": label.role}), mention(label.span).as_object());
    let events = passage.events.iter().map(|event| {
        let mut fields = json!({"type": event.event_type, "trigger": mention(event.trigger)});
        event.modality.into_iter().for_each(|modality| fields["modality"] = modality.name().into());
        event.arguments.iter().for_each(|all| fields["arguments"] = all.iter().map(label).collect());
        with_notes(fields, original.get("events").and_then(|events| events[event.index].as_object()))
    });
    let mut record =
        json!({"id": id, "text": passage.quote(passage.whole()), "events": Vec::from_iter(events)});
    if !passage.entities.is_empty() {
        record["mentions"] = passage.entities.iter().map(label).collect();
    }
    record
}
