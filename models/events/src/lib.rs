//! What eventlens knows about text and events, with no model runtime: documents and their spans,
//! ontologies, labelled corpora and scoring.

pub mod corpus;
pub mod event;
pub mod frame;
pub mod mistake;
pub mod ontology;
pub mod record;
pub mod score;
pub mod span;
pub mod text;

pub use event::{Argument, Event, GivenTrigger, Mention, Modality, distinct, repeats};
pub use frame::{Frame, FrameRoles, FrameValue, Harm, Toll};
pub use mistake::Mistake;
pub use ontology::Ontology;
pub use span::{ByteSpan, CharSpan, WordSpan};
pub use text::{Document, Prose};
