//! From what the model finds to frames, with no model runtime.
//!
//! [`accounts`] takes a document's [`Cue`]s, decides which incidents it reports, and gathers the mentions
//! of each. An [`Aggregator`] then fuses an [`Account`]'s mentions into one value a role.

mod account;
mod corpus;
mod cues;
mod grounded;
mod likeness;

pub use account::{Account, Aggregator, AggregatorError, Mentions, RoleMention, accounts};
pub use corpus::{FrameCorpus, FrameRecord};
pub use cues::{Cue, leading_subtype};
pub use grounded::Grounded;
pub use jiff::civil::Date;
pub use likeness::distinct;

/// The built-in ontology whose types frames have.
pub const ONTOLOGY: &str = "disaster";
