//! Frames and questions written by a T5 model. Training and use share its files and its prompts, and
//! this crate holds no model runtime.

mod aggregator;
pub mod comprehension;
mod folder;
pub mod prompt;
pub mod questions;
mod support;
mod vocabulary;

pub use aggregator::Generated;
pub use folder::{Generator, Manifest, Writes};
pub use vocabulary::Vocabulary;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Network(#[from] eventlens_network::Error),

    #[error(transparent)]
    Llm(#[from] eventlens_llm_client::Error),

    #[error(
        "the generator's vocabulary lacks the script of \"{word}\"\n\
         help: use the default aggregator, or a generator trained from models/recipes/generator/mt5-base.toml"
    )]
    Script { word: String },
}
