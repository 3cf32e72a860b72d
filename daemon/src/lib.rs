//! The `eventlens` program. Text flows one way: readers, then the pipeline, then writers.

pub mod cli;
mod corrections;
mod incidents;
mod lsp;
mod models;
pub mod pipeline;
pub mod server;
mod store;
mod watch;
