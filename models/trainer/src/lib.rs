//! Trains eventlens models. This is the only crate that knows libtorch.

mod average;
mod checkpoint;
mod corrections;
pub mod data;
mod dev;
pub mod recipe;
mod run;
pub mod study;
pub mod t5;
mod teachers;
pub mod torch;

pub use average::average;
pub use corrections::train_on_corrections;
pub use run::train;
