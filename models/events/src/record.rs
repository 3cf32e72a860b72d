//! One line of eventlens's own JSONL: a text to read, with any events that are already known.

use serde::{Deserialize, Deserializer};

use crate::text::Offsets;
use crate::{CharSpan, GivenTrigger, Modality};

#[derive(Clone, Debug, Deserialize)]
pub struct Record {
    #[serde(default, deserialize_with = "text_or_number")]
    pub id: Option<String>,
    pub text: String,
    pub date: Option<String>,
    /// With these, triggers are not searched for.
    pub events: Option<Vec<RecordEvent>>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct RecordEvent {
    #[serde(rename = "type")]
    pub event_type: String,
    pub trigger: RecordSpan,
    pub modality: Option<Modality>,
    /// Absent where the arguments are not labelled, and empty where there are none.
    pub arguments: Option<Vec<RecordArgument>>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct RecordArgument {
    pub role: String,
    #[serde(flatten)]
    pub span: RecordSpan,
}

#[derive(Clone, Debug, Deserialize)]
pub struct RecordSpan {
    pub start: usize,
    pub end: usize,
    /// If given, it must be what the offsets point at.
    pub text: Option<String>,
}

impl RecordSpan {
    pub fn chars(&self) -> CharSpan {
        CharSpan::new(self.start, self.end)
    }

    fn check(&self, text: &str, offsets: &Offsets) -> Result<(), String> {
        let Self { start, end, .. } = *self;
        let bytes = offsets.byte_at(text, start).zip(offsets.byte_at(text, end));
        let Some(found) = bytes.and_then(|(start, end)| text.get(start..end)) else {
            return Err(format!(
                "span {start}..{end} is not within the text's {} characters",
                text.chars().count()
            ));
        };
        match &self.text {
            _ if found.trim().is_empty() => Err(format!("span {start}..{end} holds no word")),
            Some(stated) if stated != found => Err(format!(
                "span {start}..{end} holds {found:?}, not {stated:?}; offsets count code points, and ends are exclusive"
            )),
            _ => Ok(()),
        }
    }
}

impl Record {
    /// Parses a line and checks its spans. The error says what is wrong, without the place.
    pub fn parse(line: &str) -> Result<Self, String> {
        serde_json::from_str::<Self>(line).map_err(|error| json_cause(&error))?.checked()
    }

    /// This record, if its spans fit its text.
    pub fn checked(self) -> Result<Self, String> {
        if let Some(events) = &self.events {
            self.check_spans(events.iter().flat_map(|event| {
                event.arguments.iter().flatten().map(|argument| &argument.span).chain([&event.trigger])
            }))?;
        }
        Ok(self)
    }

    pub(crate) fn check_spans<'s>(
        &self,
        mut spans: impl Iterator<Item = &'s RecordSpan>,
    ) -> Result<(), String> {
        let offsets = Offsets::new(&self.text);
        spans.try_for_each(|span| span.check(&self.text, &offsets))
    }

    pub fn given_triggers(&self) -> Option<Vec<GivenTrigger>> {
        let given = |event: &RecordEvent| GivenTrigger {
            event_type: event.event_type.clone(),
            span: event.trigger.chars(),
        };
        Some(self.events.as_ref()?.iter().map(given).collect())
    }
}

/// serde_json's message for one line of a file, where its own "line 1" would mislead.
pub fn json_cause(error: &serde_json::Error) -> String {
    let cause = error.to_string().replace(" at line 1 column", " at column");
    if error.is_data() { cause } else { format!("not valid JSON: {cause}") }
}

fn text_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Null => Ok(None),
        serde_json::Value::String(id) => Ok(Some(id)),
        serde_json::Value::Number(id) => Ok(Some(id.to_string())),
        _ => Err(serde::de::Error::custom("`id` must be text or a number")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_trigger(trigger: &str) -> Result<Record, String> {
        Record::parse(&format!(
            r#"{{"id": 7, "text": "😀 died", "events": [{{"type": "t", "trigger": {trigger}}}]}}"#
        ))
    }

    #[test]
    fn a_given_event_needs_only_a_type_and_offsets() {
        let record = with_trigger(r#"{"start": 2, "end": 6}"#).unwrap();
        assert_eq!(record.id.as_deref(), Some("7"));
        assert_eq!(record.given_triggers().unwrap()[0].span, CharSpan::new(2, 6));
    }

    #[test]
    fn misplaced_offsets_are_refused() {
        let cause = |trigger| with_trigger(trigger).unwrap_err();
        assert!(cause(r#"{"start": 3, "end": 7}"#).contains("not within the text's 6 characters"));
        assert!(cause(r#"{"start": 4, "end": 2}"#).contains("not within"));
        assert!(cause(r#"{"start": 1, "end": 2}"#).contains("holds no word"));
        assert!(cause(r#"{"start": 2, "end": 5, "text": "died"}"#).contains(r#"holds "die", not "died""#));
    }
}
