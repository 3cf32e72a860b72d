//! The triggers of the `disaster` ontology, and what they say that a text is about.

use std::collections::BTreeMap;

use eventlens_events::{Modality, WordSpan};
use serde::{Deserialize, Serialize};

/// A cue this many words after the first counts half as much.
const HALVING: f32 = 30.0;

/// One of these brings on the others, so one report tells of several.
const KIN: [&[&str]; 4] = [
    &["storm", "floods", "land_slide", "climate_change"],
    &["earthquake", "volcano", "floods.tsunami", "land_slide", "other_accident"],
    &["terrorist_attack", "riots", "crime"],
    &["fire.industrial_accident", "fire.blaze", "other_accident", "terrorist_attack.bombing"],
];

/// Words that may name a disaster or an attack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub words: WordSpan,
    /// A type of the `disaster` ontology.
    pub subtype: String,
    pub score: f32,
    pub modality: Modality,
}

/// What some cues are mostly about.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub subtype: String,
    pub score: f32,
    pub trigger: WordSpan,
}

impl Cue {
    /// Weaker ones are not worth passing on.
    pub const LEAST_SCORE: f64 = 0.1;

    /// A cue below this only adds weight to others.
    pub const CONFIDENT: f32 = 0.4;

    pub fn is_confident(&self) -> bool {
        self.score >= Self::CONFIDENT
    }
}

impl Subject {
    pub fn of(cues: &[Cue]) -> Option<Self> {
        Self::likeliest(cues).filter(Self::is_confident)
    }

    pub fn is_confident(&self) -> bool {
        self.score >= Cue::CONFIDENT
    }

    /// The coarse type is chosen first, so that "storm" and "cyclone" do not split their vote.
    pub fn likeliest(cues: &[Cue]) -> Option<Self> {
        let coarse = favourite(cues.iter(), |cue| frame_type(&cue.subtype))?;
        let own = || cues.iter().filter(move |cue| frame_type(&cue.subtype) == coarse);
        let (subtype, score) = (favourite(own(), |cue| &cue.subtype)?.into(), certainty(own()));
        let best = own().map(|cue| cue.score).fold(0.0, f32::max);
        let trigger = own().find(|cue| cue.score >= 0.6 * best)?.words;
        Some(Self { subtype, score, trigger })
    }
}

/// Each cue with its score, less the further it is from the first.
fn weighed<'c>(cues: impl Iterator<Item = &'c Cue>) -> impl Iterator<Item = (&'c Cue, f32)> {
    let mut first = None;
    cues.map(move |cue| {
        let distance = cue.words.start - *first.get_or_insert(cue.words.start);
        (cue, cue.score / (1.0 + distance as f32 / HALVING))
    })
}

/// The chance that at least one of some cues is right.
fn certainty<'c>(cues: impl Iterator<Item = &'c Cue>) -> f32 {
    1.0 - weighed(cues).map(|(_, weight)| 1.0 - weight).product::<f32>()
}

/// The name with the most support.
fn favourite<'c>(cues: impl Iterator<Item = &'c Cue>, name: impl Fn(&'c Cue) -> &'c str) -> Option<&'c str> {
    let mut support = BTreeMap::<_, f32>::new();
    weighed(cues).for_each(|(cue, weight)| *support.entry(name(cue)).or_default() += weight);
    support.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(name, _)| name)
}

/// The type that some cues favour, if they make it likely.
pub fn leading_subtype(cues: &[Cue]) -> Option<String> {
    Subject::of(cues).map(|subject| subject.subtype)
}

/// Those that start at these words.
pub(crate) fn among(cues: &[Cue], words: WordSpan) -> &[Cue] {
    let from = |word| cues.partition_point(|cue| cue.words.start < word);
    &cues[from(words.start)..from(words.end)]
}

/// The part of a name before its dot.
pub fn frame_type(subtype: &str) -> &str {
    subtype.split_once('.').map_or(subtype, |(coarse, _)| coarse)
}

pub(crate) fn are_kin(one: &str, other: &str) -> bool {
    let is_in = |family: &[&str], subtype| family.contains(&subtype) || family.contains(&frame_type(subtype));
    frame_type(one) == frame_type(other)
        || KIN.iter().any(|family| is_in(family, one) && is_in(family, other))
}

/// Whether an event of one type, in a report of the other, is most likely its consequence.
pub(crate) fn is_brought_by(effect: &str, main: &str) -> bool {
    let is_water = matches!(effect, "floods.flood" | "floods.tsunami");
    match frame_type(main) {
        "earthquake" | "storm" | "volcano" => is_water || frame_type(effect) == "land_slide",
        "floods" => frame_type(effect) == "land_slide",
        _ => false,
    }
}
