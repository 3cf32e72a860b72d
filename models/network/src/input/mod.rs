//! The model's input: text as pieces and passages, an ontology as questions, an event as a window.

mod passages;
mod questions;
mod single;
mod text;
mod vocabulary;
mod window;

pub use questions::{Questions, type_pieces};
pub use single::{Asking, SingleQuestion};
pub use text::{Passage, Text};
pub use vocabulary::{Vocabulary, encode};
pub use window::{DISTANCE_BUCKETS, Row, SENTENCE_BUCKETS, Window};

/// A piece's number in the vocabulary.
pub type Piece = u32;

eventlens_events::span_type! {
    /// A run of pieces.
    PieceSpan
}

/// The most pieces that the shared layers are ever given at once.
pub const LONGEST_SEQUENCE: usize = 512;

/// The most words in an argument.
pub const LONGEST_ARGUMENT: usize = 24;
