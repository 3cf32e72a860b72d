//! A corpus's tokens, joined by spaces.

use super::Layout;
use crate::CharSpan;

pub(super) struct Tokens {
    pub text: String,
    spans: Vec<CharSpan>,
}

impl Tokens {
    pub fn join(tokens: &[String]) -> Self {
        let mut start = 0;
        let spans = tokens.iter().map(|token| {
            let span = CharSpan::new(start, start + token.chars().count());
            start = span.end + 1;
            span
        });
        Self { spans: spans.collect(), text: tokens.join(" ") }
    }

    /// Sentences are given by their numbers of tokens, and are left out unless those add up.
    pub fn layout(&self, sentences: impl IntoIterator<Item = usize>) -> Layout {
        let (mut sentence_starts, mut end) = (Vec::new(), 0_usize);
        for length in sentences.into_iter().filter(|&length| length > 0) {
            sentence_starts.push(end);
            end = end.saturating_add(length);
        }
        if end != self.spans.len() {
            sentence_starts.clear();
        }
        Layout { tokens: self.spans.clone(), sentence_starts, ..Layout::default() }
    }

    /// The span of the tokens from `start` up to, but not including, `end`.
    pub fn span(&self, start: usize, end: usize) -> Result<CharSpan, String> {
        let tokens = self.spans.get(start..end).unwrap_or_default();
        let ends = tokens.first().zip(tokens.last());
        ends.map(|(first, last)| CharSpan::new(first.start, last.end))
            .ok_or_else(|| format!("tokens {start}..{end} are not among the record's {}", self.spans.len()))
    }
}
