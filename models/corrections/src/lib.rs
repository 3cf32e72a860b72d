//! A user's corrections, which override the model and train it.
//!
//! A correction holds no offset. It quotes its sentence, and is looked for anew in each version of
//! a document, so the same file and the same text always give the same result.

mod anchor;
mod apply;
mod change;
mod correction;
mod file;
mod incident;
mod quote;
mod training;
mod words;

pub use apply::{Placed, Subject};
pub use change::Change;
pub use correction::{Action, Correction, Step};
pub use file::{Corrections, FILE_NAME};
pub use incident::{IncidentAction, IncidentCorrection, QuotedReport};
pub use training::TrainingSet;
