//! Unicode's word boundaries, adjusted to those of the corpora: clitics stand apart, and an
//! abbreviation keeps its full stop.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::ByteSpan;

/// Abbreviations that come before a name or a number, and so never end a sentence.
pub(super) const TITLES: &[&str] = &[
    "Adm", "Amb", "Apr", "Aug", "Brig", "Capt", "Cmdr", "Col", "Cpl", "Dec", "Det", "Dr", "Feb", "Fig", "Fr",
    "Ft", "Gen", "Gov", "Hon", "Insp", "Jan", "Lt", "Maj", "Messrs", "Mr", "Mrs", "Ms", "Mt", "Nov", "Oct",
    "Pres", "Prof", "Pvt", "Rep", "Reps", "Rev", "Rs", "Sen", "Sens", "Sep", "Sept", "Sgt", "Supt", "approx",
    "e.g", "i.e", "v", "vs",
];

/// Abbreviations that may also be the last word of a sentence.
const ABBREVIATIONS: &[&str] = &[
    "Ariz", "Ave", "Blvd", "Bros", "Calif", "Co", "Colo", "Conn", "Corp", "Dept", "Fla", "Inc", "Jr", "Ltd",
    "Mich", "Minn", "Ph.D", "Rd", "Sr", "St", "Tenn", "Va", "etc",
];

const CLITICS: &[&str] = &["n't", "'s", "'re", "'ve", "'ll", "'d", "'m"];

pub(super) fn split(text: &str) -> Vec<ByteSpan> {
    let mut words = Vec::new();
    for (start, segment) in text.split_word_bound_indices() {
        let is_blank = |c: char| c.is_whitespace() || c.is_control() || is_invisible(c);
        let start = start + segment.len() - segment.trim_start_matches(is_blank).len();
        let segment = segment.trim_matches(is_blank);
        for part in parts(segment).filter(|part| !part.is_empty()) {
            push(text, &mut words, ByteSpan::new(start + part.start, start + part.end));
        }
    }
    words
}

/// Unicode leaves "Iran's", "died.Police" and "said:No" whole. These are their parts.
fn parts(segment: &str) -> impl Iterator<Item = ByteSpan> {
    let mut cuts = Vec::new();
    for (at, mark) in segment.match_indices(['.', ':', '\u{202f}']) {
        let (before, after) = (&segment[..at], &segment[at + mark.len()..]);
        let is_cut = match mark {
            "." => {
                before.chars().rev().take(2).filter(|c| c.is_lowercase()).count() == 2
                    && after.starts_with(char::is_uppercase)
            }
            ":" => true,
            _ => {
                cuts.push((at, at + mark.len()));
                false
            }
        };
        if is_cut {
            cuts.extend([(at, at), (at + 1, at + 1)]);
        }
    }
    if let Some(at) = clitic_start(segment).filter(|&at| cuts.last().is_none_or(|last| last.1 <= at)) {
        cuts.push((at, at));
    }
    let mut start = 0;
    cuts.into_iter()
        .chain([(segment.len(), segment.len())])
        .map(move |(end, next)| ByteSpan::new(std::mem::replace(&mut start, next), end))
}

fn clitic_start(word: &str) -> Option<usize> {
    let apostrophe = word.rfind(['\'', '’'])?;
    let candidates = [Some(apostrophe), apostrophe.checked_sub(1)];
    candidates.into_iter().flatten().find(|&at| word.get(at..).is_some_and(is_clitic))
}

fn is_clitic(word: &str) -> bool {
    let word = spelling(word);
    CLITICS.iter().any(|clitic| clitic.eq_ignore_ascii_case(&word))
}

/// Adds a word, or lengthens the last one where the two belong together.
fn push(text: &str, words: &mut Vec<ByteSpan>, next: ByteSpan) {
    match words.last_mut() {
        Some(last) if last.end == next.start && joins(&text[last.range()], &text[next.range()]) => {
            last.end = next.end;
        }
        _ => words.push(next),
    }
}

fn joins(last: &str, next: &str) -> bool {
    match (last, next) {
        ("`", "`") | ("'", "'") | ("-" | "--", "-") | ("." | "..", ".") => true,
        (_, ".") => is_abbreviation(last),
        ("'" | "’", _) => next.len() <= 2 && is_clitic(&format!("'{next}")),
        _ => false,
    }
}

fn is_abbreviation(word: &str) -> bool {
    let is_letter = |part: &str| part.len() == 1 && part.starts_with(char::is_alphabetic);
    let is_initials =
        word.split('.').all(is_letter) && (word.len() > 1 || word.starts_with(char::is_uppercase));
    is_initials || TITLES.contains(&word) || ABBREVIATIONS.contains(&word)
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
}

pub(super) fn spelling(word: &str) -> Cow<'_, str> {
    match word {
        "``" | "''" => "\"".into(),
        "`" => "'".into(),
        "--" | "---" | "–" => "—".into(),
        _ if word.is_ascii() => word.into(),
        _ => {
            let plain = |c| match c {
                '‘' | '’' => '\'',
                '“' | '”' | '„' => '"',
                '\u{2010}' | '\u{2011}' => '-',
                c => c,
            };
            word.chars().filter(|&c| !is_invisible(c)).map(plain).nfkc().collect::<String>().into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check_words(text: &str, expected: &str) {
        let words: Vec<_> = split(text).iter().map(|word| spelling(&text[word.range()])).collect();
        assert_eq!(words.join("|"), expected);
    }

    #[test]
    fn raw_text_and_tokens_give_the_same_words() {
        let words = "Iran|'s|low|-|enriched|fuel|did|n't|reach|the|U.S.|,|\"|Gen.|Ortiz|\"|said|.";
        check_words("Iran’s low-enriched fuel didn’t reach the U.S., “Gen. Ortiz” said.", words);
        check_words("Iran 's low - enriched fuel did n't reach the U.S. , `` Gen. Ortiz '' said .", words);
    }

    #[test]
    fn numbers_stay_whole() {
        check_words("A 4.5 quake cost $1,200.", "A|4.5|quake|cost|$|1,200|.");
    }

    #[test]
    fn missing_spaces_are_supplied() {
        check_words("Two died.Police said:No", "Two|died|.|Police|said|:|No");
    }

    #[test]
    fn invisible_differences_do_not_count() {
        check_words("cafe\u{301}\u{a0}ex\u{ad}ploded\u{200b} at\u{202f}9…", "café|exploded|at|9|...");
    }
}
