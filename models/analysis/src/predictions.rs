//! Files of predictions: eventlens JSONL, the official RAMS scorer's format, or the corpus's own.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use eventlens_events::corpus::{
    Corpus, LabelledArgument, LabelledDocument, LabelledEvent, Layout, rams_role,
};
use eventlens_events::mistake::read_text;
use eventlens_events::record::{Record, json_cause};
use eventlens_events::{Argument, CharSpan, Event, Mention, Mistake};
use serde::Deserialize;
use serde_json::{Value, json};

pub struct Predictions {
    /// For each document of the corpus.
    pub found: Vec<Vec<Event>>,
    /// How many documents the file has no line for. Nothing counts as found in them.
    pub absent: usize,
}

impl Predictions {
    pub fn read(path: &Path, documents: &[LabelledDocument]) -> Result<Self, Mistake> {
        Self::parse(&path.display().to_string(), &read_text(path)?, documents)
    }

    /// A line goes with the document of its id, or without one, with the document in its own place.
    pub fn parse(origin: &str, text: &str, documents: &[LabelledDocument]) -> Result<Self, Mistake> {
        let mut waiting = HashMap::<&str, VecDeque<usize>>::new();
        documents.iter().enumerate().for_each(|(at, it)| waiting.entry(&it.id).or_default().push_back(at));
        let mut found = vec![None; documents.len()];
        for (place, (number, line)) in
            (1..).zip(text.lines()).filter(|(_, it)| !it.trim().is_empty()).enumerate()
        {
            let mistake = |cause: String| Mistake::new(origin, cause).on_line(number);
            let fields: serde_json::Map<_, _> =
                serde_json::from_str(line).map_err(|it| mistake(json_cause(&it)))?;
            let id = ["id", "doc_key", "sent_id", "wnd_id", "doc_id"].iter().find_map(|&key| fields.get(key));
            let id = id.map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned));
            let index = match &id {
                Some(id) => waiting.get_mut(id.as_str()).and_then(VecDeque::pop_front),
                None => (place < documents.len()).then_some(place),
            };
            let index = index.ok_or_else(|| {
                let which = id.map_or("for this line".into(), |id| format!("{id:?}"));
                mistake(format!("the corpus has no further document {which}"))
                    .help("a line holds all the predictions for one document, under its id in the corpus")
            })?;
            found[index] = Some(events(fields, line, &documents[index]).map_err(mistake)?);
        }
        let absent = found.iter().filter(|it| it.is_none()).count();
        if absent == documents.len() {
            return Err(Mistake::new(origin, "it holds no predictions"));
        }
        Ok(Self { found: found.into_iter().map(Option::unwrap_or_default).collect(), absent })
    }
}

fn events(
    mut fields: serde_json::Map<String, Value>,
    line: &str,
    gold: &LabelledDocument,
) -> Result<Vec<Event>, String> {
    const OTHER_TEXT: &str =
        "its text is not that of the corpus's document, so its offsets cannot be compared";
    let labelled = if let Some(predictions) = fields.remove("predictions") {
        let events = Vec::<Vec<RamsPart>>::deserialize(predictions).map_err(|error| error.to_string())?;
        events
            .iter()
            .filter(|parts| !parts.is_empty())
            .map(|parts| rams_event(parts, gold))
            .collect::<Result<_, _>>()?
    } else if fields.contains_key("events") {
        if *fields.entry("text").or_insert_with(|| gold.text.as_str().into()) != gold.text {
            return Err(OTHER_TEXT.into());
        }
        let record =
            Record::deserialize(Value::Object(fields)).map_err(|error| error.to_string())?.checked()?;
        let events = record.events.into_iter().flatten().map(|event| {
            let arguments = event
                .arguments
                .into_iter()
                .flatten()
                .map(|it| LabelledArgument::new(it.role, it.span.chars()));
            LabelledEvent::new(event.event_type, event.trigger.chars(), Some(arguments.collect()))
        });
        events.collect()
    } else {
        let mut corpus = Corpus::parse("", line).map_err(|_| "it has neither `events` nor `predictions`")?;
        match corpus.documents.pop() {
            Some(document) if document.text == gold.text => document.events,
            _ => return Err(corpus.mistakes.pop().map_or(OTHER_TEXT.into(), |mistake| mistake.cause)),
        }
    };
    Ok(labelled.into_iter().map(unscored).collect())
}

/// Only spans and labels are scored, so the words are left out.
fn unscored(event: LabelledEvent) -> Event {
    let mention = |CharSpan { start, end }| Mention { text: String::new(), start, end };
    let arguments = event.arguments.into_iter().flatten();
    Event {
        event_type: event.event_type,
        score: 1.0,
        trigger: mention(event.trigger),
        modality: None,
        arguments: arguments.map(|it| Argument::new(it.role, mention(it.span), 1.0)).collect(),
        date: None,
        incident: None,
        corrected: false,
    }
}

/// An event is its trigger and then its arguments, by their first and last tokens.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a prediction is [[first, last], [first, last, role, confidence], ...]")]
enum RamsPart {
    Trigger(usize, usize),
    Argument(usize, usize, String, serde::de::IgnoredAny),
}

fn rams_event(parts: &[RamsPart], gold: &LabelledDocument) -> Result<LabelledEvent, String> {
    let tokens = &gold.layout.tokens;
    let span = |first: usize, last: usize| match tokens.get(first).zip(tokens.get(last)) {
        Some((start, end)) if first <= last => Ok(CharSpan::new(start.start, end.end)),
        _ => Err(format!("tokens {first} to {last} are not among the document's {}", tokens.len())),
    };
    let [RamsPart::Trigger(first, last), rest @ ..] = parts else {
        return Err("a prediction must start with its trigger's [first, last]".into());
    };
    let trigger = span(*first, *last)?;
    let arguments = rest.iter().map(|part| match part {
        RamsPart::Argument(first, last, role, _) => {
            Ok(LabelledArgument::new(rams_role(role), span(*first, *last)?))
        }
        RamsPart::Trigger(..) => Err("an argument is [first, last, role, confidence]".to_owned()),
    });
    // The format has no types.
    let event_type = gold.events.iter().find(|it| it.trigger == trigger).map_or("", |it| &it.event_type);
    Ok(LabelledEvent::new(event_type, trigger, Some(arguments.collect::<Result<_, _>>()?)))
}

/// One line of eventlens JSONL. An id that was made from the corpus's path is left out.
pub fn record(gold: &LabelledDocument, found: &[Event], corpus: &str) -> Value {
    let is_made = gold.id.strip_prefix(corpus).is_some_and(|rest| rest.starts_with(':'));
    if is_made { json!({"events": found}) } else { json!({"id": gold.id, "events": found}) }
}

/// One line for the official RAMS scorer. It takes whole tokens, and refuses a span that leaves its sentence.
pub fn rams_record(gold: &LabelledDocument, found: &[Event]) -> Value {
    let Layout { tokens, sentence_starts, .. } = &gold.layout;
    let inclusive = |mention: &Mention| {
        let first = tokens.partition_point(|token| token.end <= mention.start);
        let next_sentence = sentence_starts.get(sentence_starts.partition_point(|&start| start <= first));
        let end = tokens.partition_point(|token| token.start < mention.end);
        [first, end.min(*next_sentence.unwrap_or(&end)).saturating_sub(1)]
    };
    let event = |event: &Event| {
        let arguments = event.arguments.iter().map(|argument| {
            let [first, last] = inclusive(&argument.mention);
            json!([first, last, argument.role, (f64::from(argument.score) * 1000.0).round() / 1000.0])
        });
        Vec::from_iter([json!(inclusive(&event.trigger))].into_iter().chain(arguments))
    };
    json!({"doc_key": gold.id, "predictions": Vec::from_iter(found.iter().map(event))})
}
