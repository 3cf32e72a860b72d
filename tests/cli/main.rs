//! Runs the `eventlens` program as a user would, with the shipped model.

mod augment;
mod baseline;
mod device;
mod eval;
mod eval_frames;
mod extract;
mod folders;
mod formats;
mod generator;
mod models;
mod ontology;
mod program;
mod questions;
mod results;
mod samples;
mod settings;
mod spark;
mod streams;
mod train;
