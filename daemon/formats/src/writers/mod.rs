//! From extractions to what users read or hand on.

mod jsonl;
mod text;

use std::io::{self, Write};

use crate::Extraction;

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Format {
    /// For reading
    #[default]
    Text,
    /// One JSON object a document
    Jsonl,
}

impl Format {
    pub fn write(self, out: &mut impl Write, extraction: &Extraction) -> io::Result<()> {
        match self {
            Self::Text => text::write(out, extraction),
            Self::Jsonl => jsonl::write(out, extraction),
        }
    }
}
