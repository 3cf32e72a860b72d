//! The text that a correction belongs to.

use std::sync::OnceLock;

use eventlens_events::WordSpan;
use serde::{Deserialize, Serialize};

use crate::words::Word;

/// All of its text has a space between each two words.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Quote {
    /// The sentence before, and more if an argument is further off.
    pub before: String,
    pub sentence: String,
    pub after: String,
    pub trigger: String,
    /// Where the trigger starts in the sentence, from 0.
    pub word: usize,
    /// If the document held this very sentence several times: which one it was, from 1, and of how many.
    pub copy: Option<(usize, usize)>,
    /// The likeness of the most alike of the document's other sentences. A changed sentence must
    /// be more alike than that, or it could be that other one.
    pub rival: Option<usize>,
    #[serde(skip)]
    pub pattern: OnceLock<Pattern>,
}

/// A quote's words, with its parts as places among them.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub words: Vec<Word>,
    pub sentence: WordSpan,
    pub trigger: WordSpan,
}

impl Quote {
    pub fn pattern(&self) -> &Pattern {
        self.pattern.get_or_init(|| {
            let parts = [&self.before, &self.sentence, &self.after].map(|part| Word::all_in(part));
            let sentence = WordSpan::new(0, parts[1].len()).after(parts[0].len());
            let trigger = WordSpan::new(0, self.trigger.split_whitespace().count());
            let trigger = trigger.after(sentence.start + self.word.min(sentence.len()));
            Pattern { words: parts.concat(), sentence, trigger }
        })
    }

    /// Where in the quote some words are, given how far from the trigger they start. `None` if it
    /// has other words there.
    pub fn place_of(&self, text: &str, from_trigger: isize) -> Option<WordSpan> {
        let (pattern, words) = (self.pattern(), Word::all_in(text));
        let start = pattern.trigger.start.checked_add_signed(from_trigger)?;
        let is_there = !words.is_empty() && pattern.words.get(start..)?.starts_with(&words);
        is_there.then(|| WordSpan::new(0, words.len()).after(start))
    }

    pub fn holds_its_trigger(&self) -> bool {
        self.place_of(&self.trigger, 0).is_some_and(|words| self.pattern().sentence.covers(words))
    }
}

impl PartialEq for Quote {
    fn eq(&self, other: &Self) -> bool {
        let parts = |it: &Self| {
            (
                [&it.before, &it.sentence, &it.after, &it.trigger].map(String::clone),
                it.word,
                it.copy,
                it.rival,
            )
        };
        parts(self) == parts(other)
    }
}
