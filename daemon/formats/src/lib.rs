//! File formats: readers that turn files into text for the model, and writers of its results.

pub mod readers;
pub mod writers;

use eventlens_events::{Document, Event};

/// A document and what was found in it.
pub struct Extraction {
    pub id: String,
    pub language: &'static str,
    pub document: Document,
    pub events: Vec<Event>,
}
