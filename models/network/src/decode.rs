//! Scores to triggers and arguments.

use eventlens_events::{Modality, WordSpan};
use serde::{Deserialize, Serialize};

use crate::files::Array;
use crate::input::Passage;
use crate::layers::{SpanScores, TriggerScores};
use crate::scoring::Thresholds;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    /// Its index in the ontology.
    pub event_type: usize,
    /// Counted from the start of the passage.
    pub words: WordSpan,
    pub score: f32,
    pub modality: Modality,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// Counted from the start of the window.
    pub words: WordSpan,
    pub score: f32,
}

/// `thresholds` gives those of each type.
pub fn triggers(
    scores: &TriggerScores<Array>,
    passage: &Passage,
    thresholds: impl Fn(usize) -> Thresholds,
) -> Vec<Trigger> {
    let mut triggers: Vec<Trigger> = Vec::new();
    for (word, &starts_sentence) in passage.sentence_starts.iter().enumerate() {
        let odds = scores.types.row(word);
        let event_type = highest(odds);
        let score = probability(odds[event_type], odds.iter().copied());
        if !thresholds(event_type).admit_trigger(score) {
            continue;
        }
        let modality = Modality::ALL[highest(scores.modalities.row(word))];
        let mut trigger = Trigger { event_type, words: WordSpan::new(word, word + 1), score, modality };
        let continues = !starts_sentence && scores.continues.row(word)[0] > 0.0;
        if let Some(before) = triggers.pop_if(|last| continues && last.words.end == word) {
            let surer = if before.score > score { before } else { trigger };
            trigger = Trigger { words: WordSpan::new(before.words.start, word + 1), ..surer };
        }
        triggers.push(trigger);
    }
    triggers
}

/// One role's answers, best first and none overlapping. `reach` is the window's.
pub fn answers(
    scores: &SpanScores<Array>,
    role: usize,
    reach: &[usize],
    thresholds: Thresholds,
) -> Vec<Answer> {
    let (starts, ends, lengths) = (scores.starts.row(role), scores.ends.row(role), scores.lengths.row(role));
    let mut spans: Vec<(WordSpan, f32)> = Vec::new();
    for (first, &reach) in reach.iter().enumerate() {
        let pairs = scores.pairs.row(first);
        spans.extend((first..first + reach).map(|last| {
            (WordSpan::new(first, last + 1), starts[first] + ends[last] + pairs[last] + lengths[last - first])
        }));
    }
    let mut answers = Vec::new();
    while let Some(&(words, best)) = spans.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
        // Spans that overlap are readings of one answer, so they share its probability.
        let rivals = spans.extract_if(.., |(other, _)| other.overlaps(words));
        let answer = Answer { words, score: probability(best, rivals.map(|(_, odds)| odds)) };
        if !thresholds.admit(answers.len(), answer) {
            break;
        }
        answers.push(answer);
    }
    answers
}

impl Thresholds {
    fn admit_trigger(self, score: f32) -> bool {
        f64::from(score) >= self.trigger
    }

    /// Whether a role's answer counts, after `better` others that did.
    pub fn admit(self, better: usize, answer: Answer) -> bool {
        f64::from(answer.score) >= if better == 0 { self.argument } else { self.further_argument }
    }
}

fn highest(odds: &[f32]) -> usize {
    (0..odds.len()).max_by(|&a, &b| odds[a].total_cmp(&odds[b])).unwrap_or_default()
}

/// The probability of the best of `all` log odds, beside a "none" whose log odds are 0.
fn probability(best: f32, all: impl Iterator<Item = f32>) -> f32 {
    all.chain([0.0]).map(|odds| (odds - best).exp()).sum::<f32>().recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    const THRESHOLDS: Thresholds = Thresholds { trigger: 0.5, argument: 0.4, further_argument: 0.6 };

    fn array<const N: usize>(rows: &[[f32; N]]) -> Array {
        Array { shape: vec![rows.len(), N], values: rows.concat() }
    }

    #[test]
    fn neighbours_join_into_one_trigger_only_within_a_sentence() {
        let scores = TriggerScores {
            types: array(&[[-5.0, -5.0], [2.0, -5.0], [-5.0, 4.0], [3.0, -5.0], [3.0, -5.0]]),
            continues: array(&[[1.0], [1.0], [1.0], [1.0], [-1.0]]),
            modalities: array(&[[0.0; 3]; 5]),
        };
        let sentence_starts = vec![true, false, false, true, false];
        let found =
            triggers(&scores, &Passage { pieces: vec![], word_rows: vec![], sentence_starts }, |_| {
                THRESHOLDS
            });
        let found: Vec<_> = found.iter().map(|trigger| (trigger.words.range(), trigger.event_type)).collect();
        assert_eq!(found, [(1..3, 1), (3..4, 0), (4..5, 0)]);
    }

    #[test]
    fn a_role_has_several_answers_or_none() {
        let scores = SpanScores {
            starts: array(&[[9.0, 0.0, 0.0, 7.0], [0.0; 4]]),
            ends: array(&[[0.0, 9.0, 0.0, 7.0], [0.0; 4]]),
            pairs: array(&[[0.0; 4]; 4]),
            lengths: array(&[[-10.0; 2]; 2]),
        };
        let found = |role| answers(&scores, role, &[2, 2, 2, 1], THRESHOLDS);
        assert_eq!(found(0).iter().map(|answer| answer.words.range()).collect::<Vec<_>>(), [0..2, 3..4]);
        assert_eq!(found(1), []);
    }
}
