//! The name that a pronoun stands for. Where the text leaves a doubt, there is none.

use std::collections::HashMap;

use eventlens_events::{Document, Event, WordSpan};

use crate::names::{self, Entity};
use crate::{pronouns, words};

/// How many words a quotation may run on after its "I".
const LONGEST_QUOTATION: usize = 80;

/// How many words of titles may stand before a name.
const LONGEST_TITLE: usize = 4;

/// Sets `refers_to` in each argument that is a pronoun.
pub fn name_pronouns(events: &mut [Event], document: &Document) {
    let mut referents = None;
    for argument in events.iter_mut().flat_map(|event| &mut event.arguments) {
        let is_pronoun = words::is_pronoun(&argument.mention.text);
        let word = is_pronoun.then(|| document.words_of_chars(argument.mention.span())).flatten();
        let name =
            word.and_then(|it| referents.get_or_insert_with(|| Referents::of(document)).name(it.start));
        argument.refers_to = name.map(|name| document.mention(name));
    }
}

pub struct Referents<'a> {
    document: &'a Document,
    entities: Vec<Entity>,
    /// The longest name of each entity.
    names: Vec<WordSpan>,
    /// Each name, and each "he" or "she" that is known, with its entity, at its first and its last word.
    mentions: HashMap<usize, (WordSpan, usize)>,
}

impl<'a> Referents<'a> {
    pub fn of(document: &'a Document) -> Self {
        let mut entities = names::entities(document);
        let longest = |entity: &Entity| entity.mentions.iter().copied().rev().max_by_key(|it| it.len());
        let names = entities.iter().map(|entity| longest(entity).unwrap_or_default()).collect();
        pronouns::link(document, &mut entities);
        let mut mentions = HashMap::new();
        for (index, entity) in entities.iter().enumerate() {
            for &mention in &entity.mentions {
                mentions.extend([mention.start, mention.end - 1].map(|word| (word, (mention, index))));
            }
        }
        Self { document, entities, names, mentions }
    }

    /// The fullest name of what the pronoun at a word stands for.
    pub fn name(&self, word: usize) -> Option<WordSpan> {
        let entity = match &*self.word(word) {
            "who" | "whom" | "whose" => self.before_relative(word),
            "it" | "its" | "they" | "their" => self.reporting(word),
            "i" | "me" | "my" => self.quoted(word),
            other => words::gender_of_pronoun(other).and_then(|_| Some(self.mentions.get(&word)?.1)),
        };
        entity.map(|entity| self.names[entity])
    }

    /// In lower case, and empty beyond either end of the text.
    fn word(&self, word: usize) -> String {
        if word < self.document.words().len() {
            self.document.spelling(word).to_lowercase()
        } else {
            "".into()
        }
    }

    /// The entity whose mention ends before a word, unless that only ends a longer phrase, as in "a man from Kabul".
    fn heading_phrase(&self, end: usize) -> Option<usize> {
        let &(name, entity) = self.mentions.get(&end.checked_sub(1)?).filter(|it| it.0.end == end)?;
        let mut before =
            (name.start.saturating_sub(LONGEST_TITLE + 1)..name.start).rev().map(|it| self.word(it));
        let before = before.find(|it| it != "the" && !words::is_title(it)).unwrap_or_default();
        (matches!(&*before, "," | "that") || !words::is_link(&before) && before != "'s").then_some(entity)
    }

    /// "Ana Ortiz, 54, who".
    fn before_relative(&self, word: usize) -> Option<usize> {
        let is_aside = |it: &str| matches!(it, "," | "(" | ")") || it.parse::<u8>().is_ok();
        let aside = (word.saturating_sub(4)..word).rev().take_while(|&it| is_aside(&self.word(it))).count();
        self.heading_phrase(word - aside).filter(|&entity| self.entities[entity].is_person)
    }

    /// "Hamas said that it". After such a verb, "it is" and "it was" mostly stand for nothing.
    fn reporting(&self, word: usize) -> Option<usize> {
        let verb = word.checked_sub(1 + usize::from(self.word(word.wrapping_sub(1)) == "that"))?;
        let is_empty =
            self.word(word) == "it" && (1..=2).any(|step| words::is_copula(&self.word(word + step)));
        let auxiliary = usize::from(matches!(&*self.word(verb.wrapping_sub(1)), "has" | "have" | "had"));
        (words::is_report(&self.word(verb)) && !is_empty).then_some(())?;
        // "They" after a name in the singular is mostly someone else.
        let fits = |it: &Entity| !it.is_person && (it.seems_plural() || self.word(word).starts_with("it"));
        self.heading_phrase(verb - auxiliary).filter(|&entity| fits(&self.entities[entity]))
    }

    /// "… I ran," said Ana Ortiz.
    fn quoted(&self, word: usize) -> Option<usize> {
        let close = (word..word + LONGEST_QUOTATION).find(|&it| self.word(it) == "\"")?;
        let start = close + 1 + usize::from(self.word(close + 1) == ",");
        (self.word(close - 1) == "," || start > close + 1).then_some(())?;
        let is_verb = |word| words::is_speech(&self.word(word)) && self.word(word) != "who";
        let follows_verb = is_verb(start);
        let first = start + usize::from(follows_verb);
        let titles = (first..first + LONGEST_TITLE).take_while(|&it| words::is_title(&self.word(it))).count();
        let &(name, entity) = self.mentions.get(&(first + titles))?;
        let is_speaker = match follows_verb {
            true => matches!(&*self.word(name.end), "," | "."),
            false => is_verb(name.end),
        };
        is_speaker.then_some(entity)
    }
}
