//! Whether two systems differ by more than chance.

use std::collections::{BTreeMap, BTreeSet};

use eventlens_events::CharSpan;
use eventlens_events::corpus::LabelledDocument;
use serde::Serialize;

use crate::Found;
use crate::items::Items;

/// One role of one event: a document, a trigger, a type and a role.
type Question = (usize, CharSpan, String, String);

/// The questions whose answers are not exactly the gold ones, be that one span, several or none.
pub struct WrongAnswers(BTreeSet<Question>);

impl WrongAnswers {
    /// Several runs of one system vote, since counting a question once for each would overstate the evidence.
    pub fn of(documents: &[LabelledDocument], runs: &[&Found]) -> Self {
        let mut votes = BTreeMap::<Question, usize>::new();
        for found in runs {
            for ((event, role), answers) in Items::new(documents, found).grouped(|it| (it.event, it.role)) {
                let tally = answers.tally();
                let question = (event.document, event.trigger, event.event_type.into(), role.into());
                *votes.entry(question).or_default() +=
                    usize::from(2 * tally.correct < tally.gold + tally.predicted);
            }
        }
        Self(
            votes
                .into_iter()
                .filter(|&(_, votes)| 2 * votes > runs.len())
                .map(|(question, _)| question)
                .collect(),
        )
    }
}

/// McNemar's exact test, two-sided.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct McNemar {
    /// The questions that only this system has right, and those that only the other has.
    pub wins: usize,
    pub losses: usize,
    pub p: f64,
}

impl McNemar {
    pub fn new(this: &WrongAnswers, other: &WrongAnswers) -> Self {
        Self::of_counts(other.0.difference(&this.0).count(), this.0.difference(&other.0).count())
    }

    fn of_counts(wins: usize, losses: usize) -> Self {
        let all = wins + losses;
        // As a logarithm, since a half to the power of a few thousand is too small for a float.
        let (mut log_chance, mut tail) = (all as f64 * 0.5_f64.ln(), 0.0);
        for fewer in 0..=wins.min(losses) {
            tail += log_chance.exp();
            log_chance += ((all - fewer) as f64 / (fewer + 1) as f64).ln();
        }
        Self { wins, losses, p: (2.0 * tail).min(1.0) }
    }
}

/// The mean, and the sample's standard deviation if there is more than one value.
pub fn mean_and_deviation(values: &[f64]) -> (f64, Option<f64>) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn p_is_the_binomial_tails() {
        let p = |wins, losses| McNemar::of_counts(wins, losses).p;
        assert!((p(9, 1) - 22.0 / 1024.0).abs() < 1e-12);
        assert_eq!((p(0, 0), p(5, 5)), (1.0, 1.0));
        // The normal approximation gives 0.048.
        assert!((0.046..0.050).contains(&p(5100, 4901)));
    }

    #[test]
    fn one_run_has_no_deviation() {
        assert_eq!(mean_and_deviation(&[40.0, 42.0, 44.0]), (42.0, Some(2.0)));
        assert_eq!(mean_and_deviation(&[40.0]), (40.0, None));
    }
}
