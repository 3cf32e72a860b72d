//! Words in the one spelling that the rules compare, and lists of them.

use std::collections::HashSet;
use std::sync::OnceLock;

use eventlens_events::{Document, WordSpan};
use unicode_normalization::UnicodeNormalization;

/// No rule looks further than this from a mention, however long its sentence.
const REACH: usize = 60;

#[derive(Clone, Debug)]
pub struct Word {
    /// See [`plain`].
    pub text: String,
    pub is_capital: bool,
    /// Its place in the document.
    pub span: WordSpan,
}

/// Lower case, with ASCII digits, and without the marks that writers of Hindi and Bengali may leave out.
pub fn plain(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let letters = word.nfc().filter(|c| !matches!(c, '\u{93c}' | '\u{9bc}' | '\u{200c}' | '\u{200d}'));
    letters.map(|c| if c == 'ँ' { 'ं' } else { ascii_digit(c) }).flat_map(char::to_lowercase).collect()
}

pub(crate) fn ascii_digit(c: char) -> char {
    let digit =
        ['०', '০'].into_iter().find_map(|zero| char::from_digit((c as u32).checked_sub(zero as u32)?, 10));
    digit.unwrap_or(c)
}

/// Some of a document's words. An English compound such as "45-year-old" or "forty-nine" is one.
pub fn words(document: &Document, span: WordSpan) -> Vec<Word> {
    let touches = |at: usize| document.words()[at - 1].end == document.words()[at].start;
    let mut words: Vec<Word> = Vec::new();
    let mut is_open = false;
    for at in span.range() {
        let spelling = document.spelling(at);
        let is_latin = |text: &str| text.starts_with(|c: char| c.is_ascii_alphanumeric());
        let is_hyphen =
            spelling == "-" && at + 1 < span.end && touches(at + 1) && is_latin(&document.spelling(at + 1));
        match words.last_mut().filter(|last| (is_open || is_hyphen && is_latin(&last.text)) && touches(at)) {
            Some(last) => {
                last.text += &plain(&spelling);
                last.span.end = at + 1;
                is_open = is_hyphen;
            }
            None => words.push(Word {
                text: plain(&spelling),
                is_capital: spelling.starts_with(char::is_uppercase),
                span: WordSpan::new(at, at + 1),
            }),
        }
    }
    words
}

/// The sentences that hold some words, cut short where they run on and on.
pub fn sentences_round(document: &Document, span: WordSpan) -> WordSpan {
    let (first, last) = (document.sentence_of(span.start), document.sentence_of(span.end - 1));
    WordSpan::new(first.start.max(span.start.saturating_sub(REACH)), last.end.min(span.end + REACH))
}

/// The text at a place, or none beyond either end.
pub(crate) fn at(words: &[Word], place: usize) -> &str {
    words.get(place).map_or("", |word| &word.text)
}

pub(crate) fn before(words: &[Word], place: usize, steps: usize) -> &str {
    place.checked_sub(steps).map_or("", |place| at(words, place))
}

/// Words divided by spaces. `stem*` stands for every word that starts so, and `*ending` for those that end so.
pub struct List {
    source: &'static str,
    read: OnceLock<(HashSet<String>, Vec<String>)>,
}

impl List {
    pub const fn new(source: &'static str) -> Self {
        Self { source, read: OnceLock::new() }
    }

    pub fn has(&self, word: &str) -> bool {
        let (whole, parts) = self.read.get_or_init(|| {
            let entries = || self.source.split_whitespace().map(plain);
            (entries().collect(), entries().filter(|entry| entry.contains('*')).collect())
        });
        whole.contains(word)
            || parts.iter().any(|part| match part.strip_suffix('*') {
                Some(stem) => word.starts_with(stem),
                None => word.ends_with(&part[1..]),
            })
    }
}

/// Defines [`List`]s.
#[macro_export]
macro_rules! lists {
    ($($(#[$doc:meta])* $visibility:vis $name:ident = $words:expr;)*) => {
        $($(#[$doc])* $visibility static $name: $crate::words::List = $crate::words::List::new($words);)*
    };
}
