//! Which mentions say the same thing.

use std::cmp::Reverse;

use eventlens_events::{Document, WordSpan};
use eventlens_facts::lists;
use eventlens_facts::words::plain;

use crate::RoleMention;

/// One less the Levenshtein distance over the longer length, from which two texts are near-duplicates.
const NEAR: f64 = 0.75;

lists! {
    SMALL = "the a an of in on at and to near s के की का में पर और ও";
}

/// Some words in lower case, without punctuation.
pub(crate) fn terms(document: &Document, words: WordSpan) -> Vec<String> {
    let spellings = words.range().map(|word| plain(&document.spelling(word)));
    spellings.filter(|word| word.starts_with(char::is_alphanumeric)).collect()
}

/// Whether `longer` has a run of words that is nearly `shorter`, with the same figures.
pub(crate) fn repeats(longer: &[String], shorter: &[String]) -> bool {
    let text = shorter.join(" ");
    let has_figures = shorter.iter().filter(|it| it.contains(char::is_numeric)).all(|it| longer.contains(it));
    let mut runs = longer.windows(shorter.len().max(1)).chain([longer]);
    has_figures && runs.any(|run| strsim::normalized_levenshtein(&run.join(" "), &text) >= NEAR)
}

/// The share of `other`'s telling words that `one` has too, in any order.
pub(crate) fn overlap(one: &[String], other: &[String]) -> f32 {
    let telling = other.iter().filter(|term| !SMALL.has(term));
    telling.clone().filter(|term| one.contains(term)).count() as f32 / telling.count().max(1) as f32
}

/// Of near-duplicates the longer, in the order of the text.
pub fn distinct(document: &Document, mentions: &[RoleMention]) -> Vec<RoleMention> {
    let mut all = Vec::from_iter(mentions.iter().map(|&it| (it, terms(document, it.words))));
    all.sort_by_key(|(_, terms)| Reverse(terms.iter().map(String::len).sum::<usize>()));
    let mut kept: Vec<(RoleMention, Vec<String>)> = Vec::new();
    for (mention, terms) in all {
        if !terms.is_empty() && !kept.iter().any(|(_, longer)| repeats(longer, &terms)) {
            kept.push((mention, terms));
        }
    }
    kept.sort_by_key(|(mention, _)| mention.words);
    kept.into_iter().map(|(mention, _)| mention).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sentence is a mention.
    fn check(text: &str, expected: &[&str]) {
        let document = Document::new(text);
        let mentions =
            Vec::from_iter(document.sentences().iter().map(|&words| RoleMention { words, score: 1.0 }));
        assert_eq!(
            Vec::from_iter(distinct(&document, &mentions).iter().map(|it| document.quote(it.words))),
            expected
        );
    }

    #[test]
    fn of_near_duplicates_the_longer_stays() {
        check("Farrukhnagar. Delhi. A village near Farruknagar.", &["Delhi.", "A village near Farruknagar."]);
    }

    #[test]
    fn other_figures_are_no_duplicates() {
        check("12 people died. 13 people died.", &["12 people died.", "13 people died."]);
    }
}
