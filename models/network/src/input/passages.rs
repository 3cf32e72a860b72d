//! Cuts a text into passages at places that the text itself chooses.
//!
//! Every gap between words has a rank, made from the pieces around it. A run that is too long is cut
//! at its lowest rank, and so on. Ranks do not depend on position, so an edit moves only cuts near it.

use eventlens_events::WordSpan;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Piece;

pub(super) const LONGEST_PASSAGE: usize = 256;

/// How many pieces on each side of a gap make its rank.
const CONTEXT: usize = 4;

/// `starts` has the first piece of each word, and then the number of pieces.
pub(super) fn cut(pieces: &[Piece], starts: &[usize], sentences: &[WordSpan], seed: u64) -> Vec<WordSpan> {
    let rank = |word: usize| {
        let around = &pieces[starts[word].saturating_sub(CONTEXT)..pieces.len().min(starts[word] + CONTEXT)];
        xxh3_64_with_seed(bytemuck::cast_slice(around), seed)
    };
    let mut passages = Vec::new();
    let mut waiting = vec![WordSpan::new(0, starts.len() - 1)];
    while let Some(run) = waiting.pop() {
        if starts[run.end] - starts[run.start] <= LONGEST_PASSAGE {
            passages.extend((!run.is_empty()).then_some(run));
            continue;
        }
        let after = |word| sentences.partition_point(|sentence| sentence.start <= word);
        let inside = &sentences[after(run.start)..after(run.end - 1)];
        // Repeated text ties, and then the middle keeps the work from growing with the square.
        let order = |&word: &usize| (rank(word), word.abs_diff(run.start.midpoint(run.end)));
        let between_sentences = inside.iter().map(|sentence| sentence.start).min_by_key(order);
        match between_sentences.or_else(|| (run.start + 1..run.end).min_by_key(order)) {
            Some(at) => waiting.extend([WordSpan::new(at, run.end), WordSpan::new(run.start, at)]),
            None => passages.push(run),
        }
    }
    passages
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    /// The passages of sentences in which each word is one piece.
    fn passages(sentences: &[Vec<Piece>]) -> Vec<Vec<Piece>> {
        let pieces = sentences.concat();
        let mut end = 0;
        let spans = sentences.iter().map(|sentence| {
            end += sentence.len();
            WordSpan::new(end - sentence.len(), end)
        });
        let starts: Vec<_> = (0..=pieces.len()).collect();
        let passages = cut(&pieces, &starts, &spans.collect::<Vec<_>>(), 0);
        passages.into_iter().map(|words| pieces[words.range()].to_vec()).collect()
    }

    fn random_sentences(count: usize, longest: usize) -> Vec<Vec<Piece>> {
        let mut random = StdRng::seed_from_u64(1);
        (0..count).map(|_| (0..random.random_range(1..longest)).map(|_| random.random()).collect()).collect()
    }

    #[test]
    fn passages_hold_the_whole_text_and_none_is_too_long() {
        for sentences in [random_sentences(300, 50), random_sentences(9, 2000), vec![vec![7; 50_000]], vec![]]
        {
            let passages = passages(&sentences);
            assert_eq!(passages.concat(), sentences.concat());
            assert!(passages.iter().all(|passage| (1..=LONGEST_PASSAGE).contains(&passage.len())));
        }
    }

    #[test]
    fn an_edit_changes_only_passages_near_it() {
        let sentences = random_sentences(600, 50);
        let before = passages(&sentences);
        for at in (0..600).step_by(20) {
            let mut edited = sentences.clone();
            edited.insert(at, vec![1; 30]);
            let changed = passages(&edited).iter().filter(|passage| !before.contains(passage)).count();
            assert!((1..=5).contains(&changed), "{changed} of {} passages changed", before.len());
        }
    }
}
