//! The six augmentation strategies of Uddin et al. (2024). Each turns a labelled document into more
//! of them, most with an argument outside its trigger's sentence. There is no model runtime here: a
//! caller has a language model answer [`Passage::rewrite_prompt`], and brings the text to [`Passage::reworded`].

mod coreference;
mod paraphrases;
mod passage;
mod rewording;
mod swap;
mod write;

use std::fmt;
use std::ops::AddAssign;

use clap::ValueEnum;

pub use self::passage::{Label, Passage, PassageEvent, Slot, TokenSpan};
pub use self::rewording::Rewording;
pub use self::write::record;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Strategy {
    /// Move an argument's words to a sentence boundary
    SwapPlain,
    /// Add "The ROLE of the event TRIGGER is ARGUMENT." at a sentence boundary
    SwapVerbose,
    /// Label a mention of the argument in another sentence, chosen by chance
    CorefRandom,
    /// Label the argument's longest mention in another sentence
    CorefMeaningful,
    /// Have a language model reword each sentence
    Paraphrase,
    /// Have a language model retell each event as a newspaper article
    Rewrite,
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

/// What a strategy made of one passage.
#[derive(Default)]
pub struct Augmented {
    pub passages: Vec<Passage>,
    pub mapped: Mapped,
}

/// How many of the events and arguments that a strategy was tried on it could map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mapped {
    pub events: Share,
    pub arguments: Share,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub mapped: usize,
    pub tried: usize,
}

impl Share {
    fn count(&mut self, is_mapped: bool) {
        self.mapped += usize::from(is_mapped);
        self.tried += 1;
    }
}

impl AddAssign for Mapped {
    fn add_assign(&mut self, other: Self) {
        for (share, more) in [(&mut self.events, other.events), (&mut self.arguments, other.arguments)] {
            share.mapped += more.mapped;
            share.tried += more.tried;
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let percent = 100.0 * self.mapped as f64 / self.tried.max(1) as f64;
        write!(f, "{} of {} ({percent:.1}%)", self.mapped, self.tried)
    }
}

impl Passage {
    /// What `make` gives for each argument in its trigger's sentence.
    fn for_each_inner_argument(&self, mut make: impl FnMut(Slot) -> Option<Self>) -> Augmented {
        let mut augmented = Augmented::default();
        for (index, event) in self.events.iter().enumerate() {
            let before = augmented.passages.len();
            for (argument, label) in event.labels().enumerate() {
                if self.sentence(self.sentence_of(event.trigger.start)).covers(label.span) {
                    let made = make(Slot { event: index, argument });
                    augmented.mapped.arguments.count(made.is_some());
                    augmented.passages.extend(made);
                }
            }
            augmented.mapped.events.count(augmented.passages.len() > before);
        }
        augmented
    }
}
