//! A report's telling words, as sets that are quick to compare.

use std::collections::HashSet;
use std::sync::LazyLock;

use eventlens_events::{Document, Mention, WordSpan};
use eventlens_facts::words::{List, plain, words};
use eventlens_facts::{month_and_day, weekday_in};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use xxhash_rust::xxh3::xxh3_64;

use super::everyday::{BROAD, COMMON, VENUES};

/// A report tells of its own incident first and of the background later.
const FIRST_WORDS: usize = 400;
const LEAD_WORDS: usize = 60;
const MOST_NAMES: usize = 24;
const MOST_WORDS: usize = 100;
const MOST_LEADING: usize = 10;

/// Only so many letters of a word count, which makes "Indonesia" and "Indonesian" one term.
const STEM: usize = 7;
const INDIC_STEM: usize = 5;

/// The hash of a word's stem.
pub(crate) type Term = u32;

/// Each set is sorted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wording {
    pub names: Vec<Term>,
    /// The names are among them.
    pub words: Vec<Term>,
    /// The first of the words, which in most reports are the headline's.
    pub leading: Vec<Term>,
    /// The first that the lead names, as a dateline with no year does.
    pub month_and_day: Option<(i8, i8)>,
    /// A bit for each of [`VENUES`] that the lead names.
    pub venues: u16,
    /// And one for each day of the week.
    pub weekdays: u16,
}

impl Wording {
    /// Hindi and Bengali have no capitals, so their names are the words of the mentions in `named`.
    pub fn of<'a>(document: &Document, part: WordSpan, named: impl Iterator<Item = &'a Mention>) -> Self {
        let start = after_address(document, part);
        let part = WordSpan::new(start, part.end.min(start + FIRST_WORDS));
        let spellings = Vec::from_iter(part.range().map(|word| document.spelling(word)));
        let all = Vec::from_iter(
            spellings.iter().filter_map(|it| Some((term(it)?, it.starts_with(char::is_uppercase)))),
        );
        let lower: HashSet<Term> = all.iter().filter(|it| !it.1).map(|it| it.0).collect();
        let (capitals, indic) = (all.iter().filter(|it| it.1), named.filter(|it| !it.text.is_ascii()));
        // A word that is also found in lower case has its capital from a headline or a sentence's start.
        let capitals = capitals.map(|it| it.0).filter(|it| !lower.contains(it));
        let lead = words(document, WordSpan::new(part.start, part.end.min(part.start + LEAD_WORDS)));
        // The injured of any incident are taken "to a hospital".
        let goal = |place: usize| lead[place.saturating_sub(3)..place].iter().any(|it| it.text == "to");
        let names_venue =
            |list: &List| (0..lead.len()).any(|place| has(list, &lead[place].text) && !goal(place));
        Self {
            names: first(indic.flat_map(|it| name_terms(&it.text)).chain(capitals), MOST_NAMES),
            words: first(all.iter().map(|it| it.0), MOST_WORDS),
            leading: first(all.iter().map(|it| it.0), MOST_LEADING),
            month_and_day: month_and_day(&lead),
            weekdays: spellings
                .iter()
                .take(2 * LEAD_WORDS)
                .filter_map(|it| weekday_in(it))
                .fold(0, |all, day| all | 1 << day as u8),
            venues: (0..).zip(&VENUES).map(|(bit, list)| u16::from(names_venue(list)) << bit).sum(),
        }
    }
}

/// A saved page may start with its address, which spells its names in lower case.
fn after_address(document: &Document, part: WordSpan) -> usize {
    let words = &document.words()[part.range()];
    let address = part.range().take(4).position(|word| document.spelling(word).starts_with("http"));
    let end =
        address.and_then(|first| (first + 1..words.len()).find(|&it| words[it - 1].end < words[it].start));
    part.start + end.unwrap_or(0)
}

fn has(list: &List, word: &str) -> bool {
    list.has(word) || word.strip_suffix('s').is_some_and(|word| list.has(word))
}

fn first(terms: impl Iterator<Item = Term>, most: usize) -> Vec<Term> {
    let mut seen = HashSet::new();
    sorted(terms.filter(|&term| seen.insert(term)).take(most))
}

pub(crate) fn sorted(terms: impl IntoIterator<Item = Term>) -> Vec<Term> {
    let mut terms = Vec::from_iter(terms);
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// A word without case or Latin accents.
pub(crate) fn folded(word: &str) -> String {
    let word = plain(word);
    if word.is_ascii() {
        word
    } else {
        word.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().collect()
    }
}

fn term(word: &str) -> Option<Term> {
    let word = folded(word);
    let is_telling = word.starts_with(char::is_alphanumeric) && word.len() > 1 && !has(&COMMON, &word);
    let singular = word.strip_suffix('s').filter(|it| it.len() > 3).unwrap_or(&word);
    let stem: String = singular.chars().take(if word.is_ascii() { STEM } else { INDIC_STEM }).collect();
    is_telling.then(|| xxh3_64(stem.as_bytes()) as Term)
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c))
}

pub(crate) fn terms(text: &str) -> Vec<Term> {
    sorted(parts(text).filter_map(term))
}

pub(crate) fn is_broad(term: Term) -> bool {
    static TERMS: LazyLock<Vec<Term>> = LazyLock::new(|| terms(BROAD));
    TERMS.binary_search(&term).is_ok()
}

/// Those of words that may be names.
pub(crate) fn name_terms(text: &str) -> Vec<Term> {
    sorted(
        parts(text)
            .filter(|word| word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase()))
            .filter_map(term),
    )
}

/// How many terms two sorted sets share.
pub(crate) fn shared(one: &[Term], other: &[Term]) -> usize {
    let (mut left, mut right, mut count) = (0, 0, 0);
    while let (Some(a), Some(b)) = (one.get(left), other.get(right)) {
        count += usize::from(a == b);
        left += usize::from(a <= b);
        right += usize::from(a >= b);
    }
    count
}
