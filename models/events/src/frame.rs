//! Frames as users get them. The field names are those of the JSONL output.

use serde::{Deserialize, Serialize};

use crate::Mention;

/// What a document says of one disaster or attack, with one value a role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The coarse type, such as `storm`.
    #[serde(rename = "type")]
    pub frame_type: String,
    /// Its name in the `disaster` ontology, such as `storm.cyclone`.
    pub subtype: String,
    /// From 0 to 1.
    pub score: f32,
    /// The first words that name it.
    pub trigger: Mention,
    pub roles: FrameRoles,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameRoles {
    pub time: Option<FrameValue>,
    pub place: Option<FrameValue>,
    pub casualties: Option<FrameValue>,
    pub after_effects: Option<FrameValue>,
    pub reason: Option<FrameValue>,
    pub participant: Option<FrameValue>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameValue {
    pub value: String,
    /// The mentions that it rests on, in the order of the text.
    pub evidence: Vec<Mention>,
    /// For `time`, the day as `2018-01-23`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// For `casualties`.
    #[serde(flatten)]
    pub toll: Toll,
}

/// Numbers of people. One that the text does not state is absent, which is not the same as 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Toll {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Harm {
    Dead,
    Injured,
    Missing,
}

impl Harm {
    pub const ALL: [Self; 3] = [Self::Dead, Self::Injured, Self::Missing];
}

impl Toll {
    pub fn get(&self, harm: Harm) -> Option<u64> {
        [self.dead, self.injured, self.missing][harm as usize]
    }

    pub fn set(&mut self, harm: Harm, count: Option<u64>, at_least: bool) {
        *[&mut self.dead, &mut self.injured, &mut self.missing][harm as usize] = count;
        self.at_least.retain(|&it| it != harm);
        self.at_least.extend((at_least && count.is_some()).then_some(harm));
    }
}

impl FrameRoles {
    /// In the order of the `disaster` ontology's roles.
    pub const NAMES: [&str; 6] = ["time", "place", "casualties", "after_effects", "reason", "participant"];

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Option<&FrameValue>)> {
        let Self { time, place, casualties, after_effects, reason, participant } = self;
        let values = [time, place, casualties, after_effects, reason, participant];
        Self::NAMES.into_iter().zip(values.map(Option::as_ref))
    }
}

impl From<[Option<FrameValue>; 6]> for FrameRoles {
    fn from([time, place, casualties, after_effects, reason, participant]: [Option<FrameValue>; 6]) -> Self {
        Self { time, place, casualties, after_effects, reason, participant }
    }
}
