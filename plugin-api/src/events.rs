//! Events as clients get them: the fields of the JSONL output, with ids, in the client's own offsets.

use crate::Frame;

crate::wire_types! {
    /// What offsets and columns count. Ends are exclusive.
    #[derive(Copy, Default, Eq)]
    pub enum Unit {
        /// Bytes, as in Rust and Go.
        #[serde(rename = "utf-8")]
        Utf8,
        /// As in JavaScript, Java and LSP.
        #[serde(rename = "utf-16")]
        Utf16,
        /// As in Python and the command line.
        #[default]
        #[serde(rename = "code-points", alias = "utf-32")]
        CodePoints,
    }

    #[derive(Copy, Default, Eq)]
    pub struct Span {
        pub start: usize,
        pub end: usize,
    }

    pub struct Mention {
        pub text: String,
        pub start: usize,
        pub end: usize,
    }

    pub struct Event {
        /// Stays the same while the document's id, the event's type and its sentence do.
        pub id: String,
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
        /// The same for all mentions of one incident in a document. Absent in a `part` of a buffer.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub incident: Option<usize>,
        /// Whether a user has accepted, changed or added it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub corrected: bool,
    }

    /// Whether the text says that an event took place.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Modality {
        Actual,
        /// Such events in general.
        Generic,
        /// Denied, planned, expected or feared.
        Other,
    }

    pub struct Argument {
        pub role: String,
        pub text: String,
        pub start: usize,
        pub end: usize,
        pub score: f32,
        /// For a pronoun, the name that it stands for. Absent in a `part` of a buffer.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub refers_to: Option<Mention>,
    }

    /// A document's events, in the order of their triggers.
    pub struct Document {
        pub id: String,
        pub language: String,
        pub date: Option<String>,
        /// The version that these events belong to, if the document is an open buffer.
        pub version: Option<i32>,
        /// What the offsets point into, if `with_text` was set.
        pub text: Option<String>,
        pub events: Vec<Event>,
        /// The first of `frames`.
        pub frame: Option<Box<Frame>>,
        /// One for each disaster or attack that it reports, with the main one first.
        pub frames: Vec<Frame>,
    }
}
