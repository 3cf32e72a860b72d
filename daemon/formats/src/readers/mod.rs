//! From paths and standard input to texts for the model.

mod jsonl;
mod text;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use eventlens_events::{GivenTrigger, Mistake};

/// One document, as a reader found it.
pub struct Input {
    pub id: String,
    pub text: String,
    /// With these, only arguments are looked for.
    pub triggers: Option<Vec<GivenTrigger>>,
    /// The file and line, for errors.
    pub origin: String,
    pub line: Option<usize>,
}

pub type Inputs = Box<dyn Iterator<Item = Result<Input, Mistake>> + Send>;

#[derive(Clone, Copy)]
enum Format {
    Text,
    Jsonl,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "txt" | "text" => Some(Self::Text),
            "jsonl" | "ndjson" | "jsonlines" => Some(Self::Jsonl),
            _ => None,
        }
    }
}

/// Every document under `paths`, in order and read lazily. `-` is standard input.
pub fn read_all(paths: Vec<PathBuf>) -> Inputs {
    Box::new(paths.into_iter().flat_map(|path| match path.to_str() {
        Some("-") => read_stream("-".into(), io::stdin(), None),
        _ if path.is_dir() => read_folder(&path),
        _ => read_file(&path),
    }))
}

fn read_folder(folder: &Path) -> Inputs {
    let origin = folder.display().to_string();
    let entries = ignore::WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build();
    Box::new(entries.flat_map(move |entry| match entry {
        Ok(entry) if entry.path().is_dir() || Format::of(entry.path()).is_none() => {
            Box::new(std::iter::empty())
        }
        Ok(entry) => read_file(entry.path()),
        Err(error) => failed(Mistake::new(&origin, error)),
    }))
}

fn read_file(path: &Path) -> Inputs {
    match File::open(path) {
        Ok(file) => read_stream(path.display().to_string(), file, Format::of(path)),
        Err(error) => failed(Mistake::new(path.display(), error)),
    }
}

/// With no format known, a stream that opens with a brace is JSONL.
fn read_stream(origin: String, stream: impl Read + Send + 'static, format: Option<Format>) -> Inputs {
    let mut stream = BufReader::new(stream);
    let opens_with_brace = match stream.fill_buf() {
        Ok(start) => eventlens_events::text::decode(start).trim_start().starts_with('{'),
        Err(error) => return failed(Mistake::new(origin, error)),
    };
    match format.unwrap_or(if opens_with_brace { Format::Jsonl } else { Format::Text }) {
        Format::Text => Box::new(std::iter::once(text::read(origin, stream))),
        Format::Jsonl => Box::new(jsonl::read(origin, stream)),
    }
}

fn failed(mistake: Mistake) -> Inputs {
    Box::new(std::iter::once(Err(mistake)))
}
