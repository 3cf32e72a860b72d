//! Finds events and their arguments with an int8 model. This is the only crate that knows ONNX Runtime.
//!
//! ```no_run
//! use eventlens_events::{Document, Ontology};
//! use eventlens_extractor::{Extractor, Model, Precision};
//!
//! let extractor = Extractor::open(&Model::open(Model::DEFAULT)?, Precision::Int8)?;
//! let news = extractor.prepare(Ontology::load("news")?)?;
//! for event in extractor.extract(&Document::new("A flood killed two people."), &news)? {
//!     println!("{}: {}", event.event_type, event.trigger.text);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bert_score;
mod comprehension;
mod error;
mod export;
mod extractor;
mod frames;
mod host;
mod reading;
mod runtime;
mod schema;
mod single;

pub use bert_score::BertScorer;
pub use error::{Error, Result};
pub use eventlens_frames::{Aggregator, Grounded};
pub use eventlens_network::files::Model;
pub use export::Precision;
pub use extractor::Extractor;
pub use host::{Host, Key, States, key_of, key_of_model};
pub use reading::Reading;
pub use runtime::{Device, MOST_LANES, Runtime, load_runtime, silence_telemetry};
pub use schema::Schema;
