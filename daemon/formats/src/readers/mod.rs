//! From files, standard input and editors' buffers to texts for the model.

mod child;
mod collection;
mod docx;
mod folder;
mod html;
mod input;
mod kind;
mod limits;
mod markdown;
mod options;
mod pdf;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use eventlens_events::Mistake;
use eventlens_events::text::decode;

use self::child::Reader;
pub use self::child::{is_passing, serve_if_child};
pub use self::collection::lookup::{ALIASES_FILE, Lookup, read_table};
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
        let marked = std::panic::catch_unwind(|| markdown::read(&input.text));
        let (prose, date) = marked.map_err(|_| Mistake::new(id, "the Markdown reader crashed on it"))?;
        input.source.prose = Some(prose);
        input.state_date(&date.unwrap_or_default(), options);
    }
    input.completed(options)
}

/// A file of any kind. `-` is standard input.
///
/// HTML, PDF and DOCX are read by a copy of the running program, so its `main` must start with
/// [`serve_if_child`].
pub fn read_file(path: &Path, options: &ReadOptions) -> Inputs {
    let origin = path.display().to_string();
    let inputs = if path == Path::new("-") {
        read_stream(&origin, io::stdin(), 0, None, options)
    } else {
        let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
        let opened = opened.map_err(|error| Mistake::new(&origin, error));
        opened.and_then(|(size, file)| read_stream(&origin, file, size, Kind::of_path(path), options))
    };
    inputs.unwrap_or_else(|mistake| Box::new([Err(mistake)].into_iter()))
}

/// `size` is 0 where it is not known.
fn read_stream(
    origin: &str,
    stream: impl Read + Send + 'static,
    size: u64,
    named: Option<Kind>,
    options: &ReadOptions,
) -> Result<Inputs, Mistake> {
    let mistake = |cause| Mistake::new(origin, cause);
    let mut stream = BufReader::new(stream);
    let head = stream.fill_buf().map_err(|error| mistake(error.to_string()))?;
    let kind = Kind::of_content(head, named, options.text_column.is_some()).map_err(mistake)?;
    let bytes = |stream| limits::check_file(size).and_then(|()| limits::read_whole(stream)).map_err(mistake);
    let in_place = |stream, markup| {
        let text = decode(&bytes(stream)?);
        read_buffer(origin, text, markup, options)
    };
    let extracted = |stream, reader| {
        let extracted = child::read(reader, bytes(stream)?).map_err(mistake)?;
        Input::extracted(Source::named(origin), extracted, options)
    };
    let input = match kind {
        Kind::Jsonl => return collection::jsonl::read(origin, stream, options),
        Kind::Table => return collection::table::read(origin, stream, options),
        Kind::Text => in_place(stream, Markup::Plain),
        Kind::Markdown => in_place(stream, Markup::Markdown),
        Kind::Html => extracted(stream, Reader::Html),
        Kind::Pdf => extracted(stream, Reader::Pdf),
        Kind::Docx => extracted(stream, Reader::Docx),
    };
    Ok(Box::new([input].into_iter()))
}
