//! Words as hashes of their stems, with how rare each is in news.

use std::collections::HashMap;
use std::sync::LazyLock;

use eventlens_facts::words::{List, plain};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use xxhash_rust::xxh3::xxh3_64;

use super::everyday::{BROAD, COMMON};

/// Only so many letters of a word count, which makes "Indonesia" and "Indonesian" one term.
const STEM: usize = 7;
const INDIC_STEM: usize = 5;

/// The rarity of a term that no list has, and the most that one in [`BROAD`] has.
pub(super) const RAREST: u8 = 8;
const BROAD_RARITY: u8 = 5;

/// The hash of a word's stem.
pub(crate) type Term = u32;

/// About one report in two to this power has the term. The table is fixed, since counts from the documents at
/// hand would let one new report change the links between all the others.
pub(crate) fn rarity(term: Term) -> u8 {
    static TABLE: LazyLock<HashMap<Term, u8>> = LazyLock::new(|| {
        let mut table = HashMap::new();
        for (rarity, stems) in include_str!("frequent.txt").lines().filter_map(|line| line.split_once(' ')) {
            let rarity = rarity.parse().expect("a line starts with its rarity");
            table.extend(stems.split(' ').map(|stem| (hash(stem), rarity)));
        }
        for term in terms(BROAD) {
            table.entry(term).and_modify(|it: &mut u8| *it = BROAD_RARITY.min(*it)).or_insert(BROAD_RARITY);
        }
        table
    });
    TABLE.get(&term).copied().unwrap_or(RAREST)
}

pub(crate) fn is_rare(term: Term) -> bool {
    rarity(term) >= RAREST - 1
}

pub(super) fn hash(stem: &str) -> Term {
    xxh3_64(stem.as_bytes()) as Term
}

pub(super) fn has(list: &List, word: &str) -> bool {
    list.has(word) || word.strip_suffix('s').is_some_and(|word| list.has(word))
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

pub(super) fn term(word: &str) -> Option<Term> {
    let word = folded(word);
    let is_telling = word.starts_with(char::is_alphanumeric) && word.len() > 1 && !has(&COMMON, &word);
    let singular = word.strip_suffix('s').filter(|it| it.len() > 3).unwrap_or(&word);
    let stem: String = singular.chars().take(if word.is_ascii() { STEM } else { INDIC_STEM }).collect();
    is_telling.then(|| hash(&stem))
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c))
}

pub(crate) fn terms(text: &str) -> Vec<Term> {
    sorted(parts(text).filter_map(term))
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
