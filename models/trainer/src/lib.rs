//! Trains eventlens models. This is the only crate that knows libtorch.

mod checkpoint;
pub mod data;
mod dev;
pub mod recipe;
mod run;
pub mod torch;

pub use run::train;
