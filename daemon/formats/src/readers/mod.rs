//! From files, standard input and editors' buffers to texts for the model.

mod folder;
mod input;
mod jsonl;
mod kind;
mod limits;
mod markdown;
mod options;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use eventlens_events::Mistake;
use eventlens_events::text::decode;

pub use self::folder::{Listing, walker};
pub use self::input::Input;
pub use self::kind::{Kind, is_document};
pub use self::options::ReadOptions;
use crate::Source;

/// The documents of one file, read as they are asked for. A mistake costs one document, or the rest
/// of the file where nothing more can be read.
pub type Inputs = Box<dyn Iterator<Item = Result<Input, Mistake>> + Send>;

/// How an editor's buffer is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Markup {
    #[default]
    Plain,
    Markdown,
}

/// A text that is already in memory. Offsets point into it exactly as it is given.
pub fn read_buffer(id: &str, text: String, markup: Markup, options: &ReadOptions) -> Result<Input, Mistake> {
    limits::check_text(text.len()).map_err(|cause| Mistake::new(id, cause))?;
    let mut input = Input::unchecked(id, text);
    if markup == Markup::Markdown {
        markdown::mark_prose(&mut input, options);
    }
    input.completed(options)
}

/// A file of any kind. `-` is standard input.
pub fn read_file(path: &Path, options: &ReadOptions) -> Inputs {
    let source = Source::named(path.display().to_string());
    let inputs = if path == Path::new("-") {
        read_stream(&source, io::stdin(), None, options)
    } else {
        File::open(path)
            .map_err(|error| source.mistake(error))
            .and_then(|file| read_stream(&source, file, Kind::of_path(path), options))
    };
    inputs.unwrap_or_else(|mistake| Box::new([Err(mistake)].into_iter()))
}

fn read_stream(
    source: &Source,
    stream: impl Read + Send + 'static,
    named: Option<Kind>,
    options: &ReadOptions,
) -> Result<Inputs, Mistake> {
    let mut stream = BufReader::new(stream);
    let head = stream.fill_buf().map_err(|error| source.mistake(error))?;
    let kind = Kind::of_content(head, named).map_err(|cause| source.mistake(cause))?;
    let markup = match kind {
        Kind::Jsonl => return Ok(jsonl::read(source.path.clone(), stream, options.clone())),
        Kind::Text => Markup::Plain,
        Kind::Markdown => Markup::Markdown,
    };
    let text = decode(&limits::read_whole(stream).map_err(|cause| source.mistake(cause))?);
    Ok(Box::new([read_buffer(&source.path, text, markup, options)].into_iter()))
}
