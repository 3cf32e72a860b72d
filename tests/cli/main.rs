//! Runs the `eventlens` program as a user would, with the shipped model.

mod eval;
mod extract;
mod ontology;
mod program;
mod train;
