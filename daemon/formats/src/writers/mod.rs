//! From extractions to what users read or hand on.

mod brat;
pub mod csv;
mod jsonl;
mod output;
mod recognise;
pub mod report;
mod text;

use std::io::{self, Write};
use std::path::Path;

use eventlens_events::{Mistake, Ontology};
use serde::{Deserialize, Serialize};

pub(crate) use self::brat::is_brat_folder;
pub use self::output::Output;
pub use self::recognise::is_own_output;
pub use self::text::printable;
use crate::Extraction;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// For reading
    #[default]
    Text,
    /// One JSON object a document
    #[value(aliases = ["json", "ndjson"])]
    Jsonl,
    /// One row an event, for a spreadsheet
    Csv,
    /// Standoff files for labelling, in the `--output` folder
    Brat,
    /// A report on one page
    #[value(alias = "htm")]
    Html,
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
    /// Whether this is a list of matches, for which text and JSONL give each event's `path:line:column`.
    pub with_places: bool,
}

/// What heads the HTML report, and is made from all its documents.
pub trait Heading: Send {
    fn add(&mut self, extraction: &Extraction);

    /// A `section` with the id `incidents`, or nothing.
    fn html(&mut self) -> Result<String, Mistake>;
}

/// Writes extractions as they come. If it is dropped before it finishes, no file is replaced.
pub struct Writer(Destination);

enum Destination {
    Stream(Stream),
    Folder(brat::Folder),
}

struct Stream {
    options: WriteOptions,
    output: Output,
    /// So that a run with no results writes nothing, the opening waits for the first.
    is_open: bool,
    heading: Option<Box<dyn Heading>>,
}

impl Writer {
    /// Writes to standard output, if there is no path.
    pub fn open(path: Option<&Path>, options: WriteOptions) -> io::Result<Self> {
        Ok(Self(match options.format {
            Format::Brat => Destination::Folder(brat::Folder::open(path)?),
            _ => Destination::Stream(Stream {
                options,
                output: Output::open(path)?,
                is_open: false,
                heading: None,
            }),
        }))
    }

    pub fn headed_by(mut self, heading: impl Heading + 'static) -> Self {
        if let Destination::Stream(
            stream @ Stream { options: WriteOptions { format: Format::Html, .. }, .. },
        ) = &mut self.0
        {
            stream.heading = Some(Box::new(heading));
        }
        self
    }

    /// Lets brat offer all the types and roles of an ontology, and not only those that were found.
    pub fn declare(&mut self, ontology: &Ontology) {
        if let Destination::Folder(folder) = &mut self.0 {
            folder.declare(ontology);
        }
    }

    pub fn write(&mut self, extraction: &Extraction) -> io::Result<()> {
        match &mut self.0 {
            Destination::Stream(stream) => stream.write(extraction),
            Destination::Folder(folder) => folder.write(extraction),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self.0 {
            Destination::Stream(stream) => stream.finish(),
            Destination::Folder(folder) => folder.finish(),
        }
    }
}

impl Stream {
    fn open(&mut self) -> io::Result<()> {
        match self.options.format {
            _ if std::mem::replace(&mut self.is_open, true) => Ok(()),
            Format::Csv => csv::open(&mut self.output.stream),
            Format::Html => report::open(&mut self.output.stream),
            _ => Ok(()),
        }
    }

    fn write(&mut self, extraction: &Extraction) -> io::Result<()> {
        self.open()?;
        self.heading.iter_mut().for_each(|heading| heading.add(extraction));
        let Output { stream, has_colour, .. } = &mut self.output;
        match self.options.format {
            Format::Text if *has_colour => text::write(stream, extraction, self.options)?,
            Format::Text => {
                let mut plain = anstream::StripStream::new(stream as &mut dyn Write);
                text::write(&mut plain, extraction, self.options)?;
            }
            Format::Jsonl => jsonl::write(stream, extraction, self.options)?,
            Format::Csv => csv::write(stream, extraction, self.options)?,
            Format::Html => report::write(stream, extraction)?,
            Format::Brat => unreachable!("brat is written to a folder"),
        }
        stream.flush()
    }

    fn finish(mut self) -> io::Result<()> {
        // On standard output, no results are no output. A file must be of its format.
        if self.output.is_file() {
            self.open()?;
        }
        if self.is_open && self.options.format == Format::Html {
            report::close(&mut self.output.stream, self.heading.map(|mut heading| heading.html()))?;
        }
        self.output.finish()
    }
}
