//! Sentence boundaries. Each one is decided by the text near it, so an edit moves no distant one.

use super::words::{TITLES, spelling};
use crate::{ByteSpan, WordSpan};

/// After "U.S." or "p.m.", a capital letter starts a sentence only in one of these.
const OPENERS: &[&str] = &[
    "A", "After", "An", "As", "At", "But", "He", "However", "I", "In", "It", "On", "She", "That", "The",
    "There", "They", "This", "We", "When",
];

/// No editor or mail program wraps lines wider than this.
const WIDEST_WRAP: usize = 135;

/// `source` and `source_words` are the same with any markup left in, as they were when lines were wrapped.
pub(super) fn split(
    text: &str,
    words: &[ByteSpan],
    source: &str,
    source_words: &[ByteSpan],
) -> Vec<WordSpan> {
    let word = |at: usize| spelling(&text[words[at].range()]);
    let gap_before = |at: usize| &text[words[at - 1].end..words[at].start];
    let mut sentences = Vec::new();
    let mut start = 0;
    let (mut stopped, mut in_quote) = (false, false);
    for next in 1..words.len() {
        let (last, following, gap) = (word(next - 1), word(next), gap_before(next));
        in_quote ^= last == "\"";
        stopped = is_stop(&last) || (stopped && is_closer(&last));
        // Tokenised text has a space on both sides of a quote, so only the count tells which way it faces.
        let stands_alone = next + 1 == words.len() || !gap_before(next + 1).is_empty();
        let closes = match &*following {
            "\"" => gap.is_empty() || (in_quote && stands_alone),
            "'" => gap.is_empty(),
            other => is_closer(other) || is_stop(other) || other == "," || other == ";",
        };
        let continues = closes || following.starts_with(char::is_lowercase);
        let breaks = line_breaks(gap);
        let ends = breaks > 1
            || (!continues && (stopped || ends_in_abbreviation(&last, &following)))
            || (!continues
                && breaks == 1
                && last != ","
                && is_chosen_break(source, source_words[next - 1], source_words[next]));
        if ends {
            sentences.push(WordSpan::new(std::mem::replace(&mut start, next), next));
            stopped = false;
            in_quote &= breaks < 2;
        }
    }
    sentences.extend((start < words.len()).then_some(WordSpan::new(start, words.len())));
    sentences
}

fn is_stop(word: &str) -> bool {
    matches!(word, "." | "!" | "?" | "।" | "॥" | "。")
}

fn is_closer(word: &str) -> bool {
    matches!(word, "\"" | "'" | ")" | "]" | "»")
}

pub(super) fn is_closing_mark(word: &str) -> bool {
    is_stop(word) || is_closer(word) || word.ends_with(['.', ':'])
}

fn ends_in_abbreviation(last: &str, following: &str) -> bool {
    last.strip_suffix('.').is_some_and(|stem| stem.len() > 1 && !TITLES.contains(&stem))
        && OPENERS.contains(&following)
}

fn line_breaks(gap: &str) -> usize {
    let count = |mark| gap.matches(mark).count();
    count('\n').max(count('\r')) + count('\u{2028}') + 2 * (count('\u{2029}') + count('\u{c}'))
}

/// Whether a writer chose this line break, as after a headline, rather than a program wrapping lines.
/// A program breaks a line only when the next word would make it wider than the lines around it.
fn is_chosen_break(text: &str, last: ByteSpan, next: ByteSpan) -> bool {
    let is_break = |c: &char| matches!(c, '\n' | '\r');
    let reach = 3 * WIDEST_WRAP;
    let before = text[..last.end].chars().rev().take(reach);
    let after = text[next.start..].chars().take(reach);
    let line = before.clone().take_while(|c| !is_break(c)).count();
    let next_word = after.clone().take_while(|c| !c.is_whitespace()).count();
    let widest = |side: String| side.split(['\n', '\r']).map(|line| line.chars().count()).max().unwrap_or(0);
    let width = widest(before.collect()).max(widest(after.collect()));
    width > WIDEST_WRAP || line + 1 + next_word <= width * 9 / 10
}

#[cfg(test)]
mod tests {
    use crate::Document;

    /// `|` marks the end of each sentence but the last.
    #[track_caller]
    fn check_sentences(marked: &str) {
        let document = Document::new(marked.replace('|', ""));
        let found: Vec<_> = document.sentences().iter().map(|&words| document.mention(words).text).collect();
        assert_eq!(found, marked.split('|').map(str::trim).collect::<Vec<_>>());
    }

    #[test]
    fn abbreviations_and_numbers_end_no_sentence() {
        check_sentences("Gen. Ortiz left the U.S. on Monday.| Two died.");
        check_sentences("The U.S. Navy felt the 4.5 quake at 3 p.m.| It was brief.");
    }

    #[test]
    fn closing_quotes_stay_with_their_sentence() {
        check_sentences("\"We left.\"| \"Why?\" she asked.| Nobody knew.");
        check_sentences("\" We left . \"| Then it fell .| \" Run ! \"");
    }

    #[test]
    fn the_danda_ends_a_sentence() {
        check_sentences("भूकंप आया।| दो लोग घायल हुए।");
    }

    #[test]
    fn a_headline_stands_alone() {
        check_sentences("Quake hits coast|\n\nTwo people died.");
        check_sentences("Quake hits coast|\r\nTwo people died when a strong quake hit the coast.");
    }

    #[test]
    fn wrapped_lines_run_on() {
        check_sentences(
            "The convoy was attacked outside\nKabul on Monday by men from the\nNorthern valleys.",
        );
    }
}
