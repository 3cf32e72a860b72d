//! Events as users get them. The field names are those of the JSONL output.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::CharSpan;

/// Words of a document. Offsets count code points and the end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    pub text: String,
    pub start: usize,
    pub end: usize,
}

impl Mention {
    pub fn span(&self) -> CharSpan {
        CharSpan::new(self.start, self.end)
    }
}

/// An event that a document mentions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    #[serde(rename = "type")]
    pub event_type: String,
    /// From 0 to 1. It is 1 where the trigger was given.
    pub score: f32,
    pub trigger: Mention,
    /// Absent where the trigger was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub modality: Option<Modality>,
    pub arguments: Vec<Argument>,
    /// The day that its `time` argument names, as `2018-01-23`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// The same for all mentions of one incident in a document. Absent until the whole text has been read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub incident: Option<usize>,
    /// Whether the user has accepted or changed it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub corrected: bool,
}

/// For each of one document's events, whether an earlier one is of the same incident.
pub fn repeats<'a>(events: impl IntoIterator<Item = &'a Event>) -> impl Iterator<Item = bool> {
    let mut seen = HashSet::new();
    events.into_iter().map(move |event| event.incident.is_some_and(|incident| !seen.insert(incident)))
}

/// How many incidents some events of one document tell of.
pub fn distinct<'a>(events: impl IntoIterator<Item = &'a Event>) -> usize {
    repeats(events).filter(|is_repeat| !is_repeat).count()
}

/// Whether the text says that an event took place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Modality {
    /// It happened or is happening.
    Actual,
    /// Such events in general, and no particular one.
    #[serde(alias = "general")]
    Generic,
    /// It is denied, planned, expected or feared.
    Other,
}

impl Modality {
    /// In the order of the model's scores.
    pub const ALL: [Self; 3] = [Self::Actual, Self::Generic, Self::Other];

    pub fn name(self) -> &'static str {
        match self {
            Self::Actual => "actual",
            Self::Generic => "generic",
            Self::Other => "other",
        }
    }
}

/// One answer to a role's question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    pub role: String,
    #[serde(flatten)]
    pub mention: Mention,
    /// From 0 to 1.
    pub score: f32,
    /// For a pronoun, the name that it stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refers_to: Option<Mention>,
}

impl Argument {
    pub fn new(role: String, mention: Mention, score: f32) -> Self {
        Self { role, mention, score, refers_to: None }
    }

    /// Its own words, and then any name that they stand for.
    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        [&self.mention].into_iter().chain(&self.refers_to)
    }
}

/// A trigger that the caller already knows, so that only its arguments are to be found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GivenTrigger {
    pub event_type: String,
    pub span: CharSpan,
}
