//! How near found values are to labelled ones. Every measure runs from 0 to 1.

mod answers;
mod overlap;

pub use answers::{answer_f1, answer_matches};
pub use overlap::{bert_score, meteor, rouge_l};

/// What ArgGen writes, and scores, for a role with no value.
pub const NO_VALUE: &str = "N.A.";

/// The harmonic mean.
fn f1(precision: f64, recall: f64) -> f64 {
    if precision + recall == 0.0 { 0.0 } else { 2.0 * precision * recall / (precision + recall) }
}

/// The F1 of `shared` things among so many found and so many wanted.
fn f1_of_counts(shared: usize, found: usize, wanted: usize) -> f64 {
    2.0 * shared as f64 / (found + wanted).max(1) as f64
}
