//! The triggers of the `disaster` ontology, and what they say that a text is about.

use eventlens_events::{Modality, WordSpan};
use serde::{Deserialize, Serialize};

/// A cue below this only adds weight to others.
const CONFIDENT: f32 = 0.5;

/// Words that may name a disaster or an attack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub words: WordSpan,
    /// A type of the `disaster` ontology.
    pub subtype: String,
    pub score: f32,
    pub modality: Modality,
}

impl Cue {
    /// Weaker ones are not worth passing on.
    pub const LEAST_SCORE: f64 = 0.1;

    pub(crate) fn is_confident(&self) -> bool {
        self.score >= CONFIDENT
    }
}

pub(crate) fn frame_type(subtype: &str) -> &str {
    subtype.split_once('.').map_or(subtype, |(coarse, _)| coarse)
}

/// The type that some cues favour, if any of them is confident.
pub fn leading_subtype(cues: &[Cue]) -> Option<&str> {
    let support =
        |cue: &Cue| cues.iter().filter(|it| it.subtype == cue.subtype).map(|it| it.score).sum::<f32>();
    let confident = cues.iter().filter(|cue| cue.is_confident());
    confident.max_by(|a, b| support(a).total_cmp(&support(b))).map(|cue| cue.subtype.as_str())
}
