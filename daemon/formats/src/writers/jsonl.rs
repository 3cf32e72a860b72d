//! One line of JSON a document.

use std::io::{self, Write};

use eventlens_events::Event;
use serde::Serialize;

use crate::Extraction;

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    language: &'a str,
    events: &'a [Event],
}

pub fn write(out: &mut impl Write, extraction: &Extraction) -> io::Result<()> {
    let Extraction { id, language, events, .. } = extraction;
    serde_json::to_writer(&mut *out, &Line { id, language, events })?;
    writeln!(out)
}
