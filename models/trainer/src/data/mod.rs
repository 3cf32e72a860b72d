//! From labelled corpora to batches. Nothing here knows libtorch.

mod batch;
mod epoch;
mod mapping;
mod sample;
mod smoothing;

pub use batch::{Asked, Batch, Searched};
pub use epoch::{Stretch, plan, stretches};
pub use sample::{Dataset, WordLabel, read, stem, trigger_words};
