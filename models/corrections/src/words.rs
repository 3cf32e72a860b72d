//! Words as they are compared, and the longest order that two runs of them share.

use std::borrow::Cow;

use eventlens_events::{Document, WordSpan};
use xxhash_rust::xxh3::xxh3_64;

/// Case, line breaks and the kind of quotation mark do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    hash: u64,
    /// How much a match tells: "in" is in most sentences, and "soldiers" in few.
    letters: usize,
}

impl Word {
    pub fn new(spelling: &str) -> Self {
        let is_plain = spelling.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        let lower = if is_plain { Cow::from(spelling) } else { spelling.to_lowercase().into() };
        Self {
            hash: xxh3_64(lower.as_bytes()),
            letters: lower.chars().filter(|c| c.is_alphanumeric()).count(),
        }
    }

    pub fn all_in(quoted: &str) -> Vec<Self> {
        quoted.split_whitespace().map(Self::new).collect()
    }

    pub fn all_of(document: &Document) -> Vec<Self> {
        (0..document.words().len()).map(|word| Self::new(&spelling(document, word))).collect()
    }
}

/// Words with a space between each two, so that splitting at spaces gives them back.
pub(crate) fn quoted(document: &Document, words: WordSpan) -> String {
    words.range().map(|word| spelling(document, word)).collect::<Vec<_>>().join(" ")
}

fn spelling(document: &Document, word: usize) -> Cow<'_, str> {
    match document.spelling(word) {
        odd if odd.is_empty() || odd.contains(char::is_whitespace) => {
            format!("_{}", odd.replace(char::is_whitespace, "_")).into()
        }
        spelling => spelling,
    }
}

pub(crate) fn letters(words: &[Word]) -> usize {
    words.iter().map(|word| word.letters).sum()
}

/// For each word of `old`, the index in `new` that it is paired with. The pairs keep their order
/// and hold as many letters as they can. Of equal choices, the earliest is taken.
pub(crate) fn align(old: &[Word], new: &[Word]) -> Vec<Option<usize>> {
    let width = new.len() + 1;
    let mut best = vec![0; (old.len() + 1) * width];
    for (i, word) in old.iter().enumerate().rev() {
        for j in (0..new.len()).rev() {
            let paired = if *word == new[j] { 1 + word.letters + best[(i + 1) * width + j + 1] } else { 0 };
            best[i * width + j] = paired.max(best[(i + 1) * width + j]).max(best[i * width + j + 1]);
        }
    }
    let (mut pairs, mut i, mut j) = (vec![None; old.len()], 0, 0);
    while i < old.len() && j < new.len() {
        if old[i] == new[j] {
            pairs[i] = Some(j);
            (i, j) = (i + 1, j + 1);
        } else if best[i * width + j] == best[(i + 1) * width + j] {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairs
}

/// As [`align`], for runs that end at the same place.
pub(crate) fn align_backwards(old: &[Word], new: &[Word]) -> Vec<Option<usize>> {
    let reversed = |words: &[Word]| Vec::from_iter(words.iter().rev().copied());
    let pairs = align(&reversed(old), &reversed(new));
    pairs.into_iter().rev().map(|pair| Some(new.len() - 1 - pair?)).collect()
}

/// The letters of the words of `old` that have a pair.
pub(crate) fn paired_letters(old: &[Word], pairs: &[Option<usize>]) -> usize {
    old.iter().zip(pairs).filter(|(_, pair)| pair.is_some()).map(|(word, _)| word.letters).sum()
}
