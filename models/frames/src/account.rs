//! What a document says of one incident, before it is fused.

use eventlens_events::{Document, Frame, FrameRoles, WordSpan};
use serde::{Deserialize, Serialize};

use crate::cues::frame_type;
use crate::{Cue, Date, leading_subtype};

/// A report says what happened within this many words.
const LEAD: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoleMention {
    pub words: WordSpan,
    pub score: f32,
}

impl RoleMention {
    /// Weaker ones are not worth passing on.
    pub const LEAST_SCORE: f64 = 0.1;
}

/// In the order of [`FrameRoles::NAMES`], and each role's in the order of the text.
pub type Mentions = [Vec<RoleMention>; 6];

#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    /// A type of the `disaster` ontology.
    pub subtype: String,
    pub score: f32,
    /// The first words that name it.
    pub trigger: WordSpan,
    /// Its part of the document.
    pub words: WordSpan,
    /// Those about this incident, with their near-duplicates.
    pub mentions: Mentions,
}

pub type AggregatorError = Box<dyn std::error::Error + Send + Sync>;

/// Fuses an incident's mentions into one value a role. Dates and tolls are filled in afterwards.
pub trait Aggregator: Send + Sync {
    fn aggregate(&self, document: &Document, account: &Account) -> Result<FrameRoles, AggregatorError>;
}

impl Account {
    pub fn frame_type(&self) -> &str {
        frame_type(&self.subtype)
    }

    /// `written` is the document's date.
    pub fn frame(
        &self,
        document: &Document,
        _written: Option<Date>,
        aggregator: &dyn Aggregator,
    ) -> Result<Frame, AggregatorError> {
        Ok(Frame {
            frame_type: self.frame_type().into(),
            subtype: self.subtype.clone(),
            score: (self.score * 1000.0).round() / 1000.0,
            trigger: document.mention(self.trigger),
            roles: aggregator.aggregate(document, self)?,
        })
    }
}

/// The incidents that a document reports, the main one first. `cues` are in the order of the text, and
/// `ask` gives the mentions among some words, for a type.
pub fn accounts<E>(
    document: &Document,
    cues: &[Cue],
    mut ask: impl FnMut(&str, WordSpan) -> Result<Mentions, E>,
) -> Result<Vec<Account>, E> {
    let lead = &cues[..cues.partition_point(|cue| cue.words.start < LEAD)];
    let first = leading_subtype(lead).and_then(|subtype| lead.iter().find(|cue| cue.subtype == subtype));
    let Some(Cue { words: trigger, subtype, score, .. }) = first.cloned() else { return Ok(Vec::new()) };
    let words = WordSpan::new(0, document.words().len());
    let mut mentions = ask(&subtype, words)?;
    mentions.iter_mut().for_each(|role| role.retain(|mention| mention.score >= 0.4));
    Ok(vec![Account { subtype, score, trigger, words, mentions }])
}
