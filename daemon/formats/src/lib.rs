//! File formats: readers that turn files into text for the model, and writers of its results.

pub mod frames;
mod language;
pub mod readers;
mod source;
pub mod writers;

use eventlens_events::{Argument, Document, Event, Frame, Mention, WordSpan};
pub use eventlens_facts::{Date, dates};

pub use self::language::Language;
pub use self::source::{Place, Places, Source};

/// A longer sentence is quoted in stretches of this many words.
const LONGEST_QUOTE: usize = 80;

/// A document and what was found in it.
pub struct Extraction {
    pub source: Source,
    pub document: Document,
    pub events: Vec<Event>,
    /// The main one comes first.
    pub frames: Vec<Frame>,
}

impl Extraction {
    /// Puts one together again from its stored parts.
    pub fn new(source: Source, text: String, events: Vec<Event>, frames: Vec<Frame>) -> Self {
        Self { document: source.document(text), source, events, frames }
    }

    pub fn places(&self) -> Places<'_> {
        self.source.places(self.document.text())
    }

    /// The sentence that holds an event's trigger, on one line.
    pub fn sentence_of(&self, event: &Event) -> String {
        self.sentence_at(&event.trigger)
    }

    /// The sentence in which a mention starts, on one line.
    pub fn sentence_at(&self, mention: &Mention) -> String {
        self.quote_of(mention).map(|words| self.quote(words)).unwrap_or_default()
    }

    /// A mention on one line, without any markup that lies within it.
    pub fn words_of(&self, mention: &Mention) -> String {
        match self.source.prose.as_ref().and_then(|_| self.document.words_of_chars(mention.span())) {
            Some(words) => self.quote(words),
            None => writers::printable(&mention.text),
        }
    }

    /// "two men", or "she (Ana Ortiz)" for a pronoun.
    pub fn argument_of(&self, Argument { mention, refers_to, .. }: &Argument) -> String {
        let name = refers_to.as_ref().map(|name| format!(" ({})", self.words_of(name)));
        self.words_of(mention) + &name.unwrap_or_default()
    }

    fn quote(&self, words: WordSpan) -> String {
        writers::printable(&self.document.quote(words))
    }

    fn quote_of(&self, mention: &Mention) -> Option<WordSpan> {
        let word = self.document.words_of_chars(mention.span())?.start;
        let sentence = self.document.sentence_of(word);
        let start = word - (word - sentence.start) % LONGEST_QUOTE;
        Some(WordSpan::new(start, sentence.end.min(start + LONGEST_QUOTE)))
    }
}
