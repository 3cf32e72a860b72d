//! Reads what `extract --format jsonl --with-text` wrote, so that the model need not run again.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use eventlens_events::record::json_cause;
use eventlens_events::{Event, Frame, Mistake};
use eventlens_formats::writers::is_own_output;
use eventlens_formats::{Date, Extraction, Source};
use serde::Deserialize;

#[derive(Deserialize)]
struct Line {
    id: String,
    date: Option<Date>,
    events: Vec<Event>,
    frames: Vec<Frame>,
    #[serde(default)]
    page_starts: Vec<usize>,
    text: Option<String>,
}

/// `None` for any other file.
pub fn read(path: &Path) -> Option<impl Iterator<Item = Result<Extraction, Mistake>> + use<>> {
    let mut file = BufReader::new(is_own_output(path).then(|| File::open(path).ok())??);
    file.fill_buf().ok()?.starts_with(b"{").then_some(())?;
    let origin = path.display().to_string();
    let lines =
        (1..).zip(file.split(b'\n').map_while(Result::ok)).filter(|(_, line)| !line.trim_ascii().is_empty());
    Some(lines.map(move |(number, line)| {
        let mistake = |cause: &str| Mistake::new(&origin, cause).on_line(number);
        let line: Line = serde_json::from_slice(&line).map_err(|error| mistake(&json_cause(&error)))?;
        let no_text = || mistake("these results have no text").help("save them with `extract --with-text`");
        let (id, date, pages) = (line.id, line.date, line.page_starts);
        let source = Source { id, date, pages, line: Some(number), ..Source::named(&origin) };
        Ok(Extraction::new(source, line.text.ok_or_else(no_text)?, line.events, line.frames))
    }))
}
