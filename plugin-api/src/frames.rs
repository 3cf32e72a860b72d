//! Frames as clients get them: the fields of the JSONL output, in the client's own offsets.

use crate::Mention;

crate::wire_types! {
    /// What a document says of one disaster or attack, with one value a role.
    pub struct Frame {
        /// The coarse type, such as `storm`.
        #[serde(rename = "type")]
        pub frame_type: String,
        /// Its name in the `disaster` ontology, such as `storm.cyclone`.
        pub subtype: String,
        /// From 0 to 1.
        pub score: f32,
        pub trigger: Mention,
        pub roles: FrameRoles,
    }

    /// Null where the document does not say.
    pub struct FrameRoles {
        pub time: Option<FrameValue>,
        pub place: Option<FrameValue>,
        pub casualties: Option<FrameValue>,
        pub after_effects: Option<FrameValue>,
        pub reason: Option<FrameValue>,
        pub participant: Option<FrameValue>,
    }

    /// A number of people that the text does not state is absent, which is not the same as 0.
    pub struct FrameValue {
        /// In the document's own words.
        pub value: String,
        /// The mentions that it rests on, in the order of the text.
        pub evidence: Vec<Mention>,
        /// For `time`, the day as `2018-01-23`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub date: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub dead: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub injured: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub missing: Option<u64>,
        /// Which of the numbers the text gives as a lower bound.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub at_least: Vec<Harm>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Harm {
        Dead,
        Injured,
        Missing,
    }
}
