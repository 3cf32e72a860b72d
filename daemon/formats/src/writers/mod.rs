//! From extractions to what users read or hand on.

mod jsonl;
mod output;
mod text;

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::output::Output;
pub use self::text::printable;
use crate::Extraction;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// For reading
    #[default]
    Text,
    /// One JSON object a document
    Jsonl,
}

impl Format {
    /// The format that a file's name asks for.
    pub fn of_path(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions {
    pub format: Format,
    /// Whether JSONL includes each document's text.
    pub with_text: bool,
    /// Whether text and JSONL give each event's `path:line:column`. The other formats do not vary.
    pub with_places: bool,
}

/// Writes extractions as they come. If it is dropped before it finishes, no file is replaced.
pub struct Writer {
    options: WriteOptions,
    output: Output,
}

impl Writer {
    /// Writes to standard output, if there is no path.
    pub fn open(path: Option<&Path>, options: WriteOptions) -> io::Result<Self> {
        Ok(Self { options, output: Output::open(path)? })
    }

    pub fn write(&mut self, extraction: &Extraction) -> io::Result<()> {
        let Output { stream, has_colour, .. } = &mut self.output;
        match self.options.format {
            Format::Text if *has_colour => text::write(stream, extraction, self.options)?,
            Format::Text => {
                let mut plain = anstream::StripStream::new(stream as &mut dyn Write);
                text::write(&mut plain, extraction, self.options)?;
            }
            Format::Jsonl => jsonl::write(stream, extraction, self.options)?,
        }
        stream.flush()
    }

    pub fn finish(self) -> io::Result<()> {
        self.output.finish()
    }
}
