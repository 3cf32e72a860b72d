//! Which of the network's probabilities count, and the scores that users see for them.

use serde::{Deserialize, Serialize};

/// The least probabilities that count, before calibration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    pub trigger: f64,
    pub argument: f64,
    /// For a role's arguments after its first.
    pub further_argument: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { trigger: 0.4, argument: 0.4, further_argument: 0.7 }
    }
}

/// What training chose on the dev data of one ontology.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scoring {
    pub thresholds: Thresholds,
    #[serde(default)]
    pub triggers: Calibration,
    #[serde(default)]
    pub arguments: Calibration,
}

/// Platt scaling: a line from the log odds of a probability to those of being right.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    slope: f64,
    shift: f64,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { slope: 1.0, shift: 0.0 }
    }
}

impl Calibration {
    /// The likeliest line, from probabilities and whether each was right. A few say too little to move it.
    pub fn fit(cases: &[(f32, bool)]) -> Option<Self> {
        const FEWEST: usize = 30;
        let right = cases.iter().filter(|(_, is_right)| *is_right).count();
        if right.min(cases.len() - right) < FEWEST {
            return None;
        }
        let cases = Vec::from_iter(cases.iter().map(|&(score, is_right)| (log_odds(score), is_right)));
        let surprise = |line: &Self| {
            let of_case = |&(odds, is_right): &(f64, bool)| {
                let odds = line.slope * odds + line.shift;
                -sigmoid(if is_right { odds } else { -odds }).ln()
            };
            cases.iter().map(of_case).sum::<f64>()
        };
        let twentieths = |range: std::ops::RangeInclusive<i32>| range.map(|it| f64::from(it) / 20.0);
        let lines =
            twentieths(2..=40).flat_map(|slope| twentieths(-40..=40).map(move |shift| Self { slope, shift }));
        lines.map(|line| (surprise(&line), line)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, line)| line)
    }

    /// Rounded, as further digits would only show the noise of int8.
    pub fn score(self, probability: f32) -> f32 {
        let score = sigmoid(self.slope * log_odds(probability) + self.shift) as f32;
        (score * 1000.0).round() / 1000.0
    }
}

pub fn log_odds(probability: f32) -> f64 {
    let probability = f64::from(probability).clamp(1e-6, 1.0 - 1e-6);
    (probability / (1.0 - probability)).ln()
}

fn sigmoid(odds: f64) -> f64 {
    (1.0 + (-odds).exp()).recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases(probability: f32, right_in_100: usize) -> impl Iterator<Item = (f32, bool)> {
        (0..100).map(move |case| (probability, case < right_in_100))
    }

    #[test]
    fn a_calibrated_score_is_the_share_that_was_right() {
        let line = Calibration::fit(&Vec::from_iter(cases(0.99, 80).chain(cases(0.5, 30)))).unwrap();
        assert!((line.score(0.99) - 0.8).abs() < 0.02 && (line.score(0.5) - 0.3).abs() < 0.02);
    }

    #[test]
    fn few_mistakes_leave_scores_as_they_are() {
        assert_eq!(Calibration::fit(&Vec::from_iter(cases(0.9, 95))), None);
        assert_eq!([0.25, 1.0].map(|it| Calibration::default().score(it)), [0.25, 1.0]);
    }
}
