//! What a document says of one incident, before it is fused.

use eventlens_events::{Document, Frame, FrameRoles, WordSpan};
use serde::{Deserialize, Serialize};

use crate::cues::{among, frame_type};
use crate::{Cue, Date};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoleMention {
    pub words: WordSpan,
    pub score: f32,
}

impl RoleMention {
    /// Weaker ones are not worth passing on.
    pub const LEAST_SCORE: f64 = 0.01;
}

/// In the order of [`FrameRoles::NAMES`], and each role's in the order of the text.
pub type Mentions = [Vec<RoleMention>; 6];

/// A role's place in [`Mentions`].
#[derive(Clone, Copy)]
pub enum Role {
    Time,
    Place,
    Casualties,
    AfterEffects,
    Reason,
    Participant,
}

/// Leaves a role's mentions in the order of the text. Comparing any number of them would take time with the square.
pub(crate) fn keep_likeliest(mentions: &mut Vec<RoleMention>) {
    const MOST: usize = 32;
    // Of equals, the earlier stays.
    mentions.sort_by(|a, b| b.score.total_cmp(&a.score));
    mentions.truncate(MOST);
    mentions.sort_by_key(|mention| mention.words);
}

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

    /// The cue of its lead, which says more than a headline does.
    pub fn fullest_trigger(&self, document: &Document, cues: &[Cue]) -> WordSpan {
        const LONGEST_HEADLINE: usize = 16;
        const REACH: usize = 80;
        let near =
            among(cues, WordSpan::new(self.trigger.start, self.words.end.min(self.trigger.end + REACH)));
        let own =
            near.iter().filter(|cue| cue.is_confident() && frame_type(&cue.subtype) == self.frame_type());
        let mut triggers = own.map(|cue| cue.words);
        triggers.find(|it| document.sentence_of(it.start).len() > LONGEST_HEADLINE).unwrap_or(self.trigger)
    }

    /// Takes those that are within its own words. Of two readings of the same words, the likelier stays.
    pub fn add(&mut self, role: Role, found: impl IntoIterator<Item = RoleMention>) {
        let all = &mut self.mentions[role as usize];
        for new in found.into_iter().filter(|it| self.words.covers(it.words)) {
            if !all.iter().any(|old| old.words.overlaps(new.words) && old.score >= new.score) {
                all.retain(|old| !old.words.overlaps(new.words));
                all.push(new);
                keep_likeliest(all);
            }
        }
    }

    /// `written` is the document's date.
    pub fn frame(
        &self,
        document: &Document,
        written: Option<Date>,
        aggregator: &dyn Aggregator,
    ) -> Result<Frame, AggregatorError> {
        let mut frame = Frame {
            frame_type: self.frame_type().into(),
            subtype: self.subtype.clone(),
            score: (self.score * 1000.0).round() / 1000.0,
            trigger: document.mention(self.trigger),
            roles: aggregator.aggregate(document, self)?,
        };
        eventlens_facts::complete_frame(&mut frame, document, written);
        Ok(frame)
    }
}
