//! The model apart from any runtime: its files, its input, its layers and how its scores become
//! events. Training and inference share all of this, and differ only in how they run [`layers::Ops`].

pub mod decode;
mod error;
pub mod files;
pub mod input;
pub mod layers;
pub mod scoring;

pub use error::{Error, Result};
