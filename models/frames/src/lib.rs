//! From what the model finds to frames, with no model runtime.
//!
//! [`accounts`] takes a document's [`Cue`]s, decides which incidents it reports, and gathers the mentions
//! of each. An [`Aggregator`] then fuses an [`Account`]'s mentions into one value a role.

mod account;
mod background;
mod causes;
mod corpus;
mod cues;
mod gate;
mod grounded;
mod items;
mod likeness;
pub mod measure;
mod stories;

pub use account::{Account, Aggregator, AggregatorError, Mentions, Role, RoleMention};
pub use corpus::{FrameCorpus, FrameRecord};
pub use cues::{Cue, frame_type, leading_subtype};
pub use eventlens_facts::Date;
pub use gate::accounts;
pub use grounded::Grounded;
pub use likeness::distinct;

/// The built-in ontology whose types frames have.
pub const ONTOLOGY: &str = "disaster";
