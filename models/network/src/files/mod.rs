//! A model on disk: its own folder, and the base model that it was trained from.

mod base;
pub mod cache;
mod hub;
mod model;
mod weights;

pub use base::{Base, BaseFiles, Shape};
pub use hub::model_file;
pub use model::{Design, Manifest, Model};
pub use weights::{Array, Weights};
