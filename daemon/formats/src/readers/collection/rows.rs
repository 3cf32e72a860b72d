//! The rows of a table. A stray quote costs no more than its own line.

use std::collections::VecDeque;
use std::io::{self, Read};

use regex::Regex;

use super::lines::Line;
use crate::readers::limits::TEXT_BYTES;

/// The line on which a row starts, and its cells.
pub type Row = (usize, Result<Vec<String>, String>);

pub struct Rows {
    /// Absent only while it is being replaced.
    reader: Option<csv::Reader<Feed>>,
    delimiter: u8,
    /// A row whose quotes all open or close a cell, or are doubled inside one.
    well_quoted: Regex,
}

/// Gives the CSV reader a line at a time, and so knows the lines of each row.
struct Feed {
    lines: Box<dyn Iterator<Item = Line> + Send>,
    /// To be read before the rest of `lines`.
    returned: VecDeque<Line>,
    given: Vec<(usize, String)>,
    given_bytes: usize,
    unread: VecDeque<u8>,
}

impl Rows {
    pub fn new(lines: impl Iterator<Item = Line> + Send + 'static, delimiter: u8) -> Self {
        let (returned, given, unread) = Default::default();
        let feed = Feed { lines: Box::new(lines), returned, given, given_bytes: 0, unread };
        let mark = format!(r"\x{delimiter:02x}");
        let cell = format!(r#"(?:"(?:[^"]|"")*" *|[^"{mark}\r\n][^{mark}\r\n]*)?"#);
        let well_quoted =
            Regex::new(&format!(r"\A{cell}(?:{mark}{cell})*[\r\n]*\z")).expect("the pattern is valid");
        Self { reader: Some(reader(delimiter).from_reader(feed)), delimiter, well_quoted }
    }

    /// Starts afresh, with these lines to be read again.
    fn return_to(&mut self, lines: Vec<(usize, String)>) -> Option<()> {
        let mut feed = self.reader.take()?.into_inner();
        feed.unread.clear();
        lines.into_iter().rev().for_each(|(number, line)| feed.returned.push_front((number, Ok(line))));
        self.reader = Some(reader(self.delimiter).from_reader(feed));
        Some(())
    }
}

impl Iterator for Rows {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let reader = self.reader.as_mut()?;
        let mut cells = csv::StringRecord::new();
        reader.read_record(&mut cells).ok();
        let feed = reader.get_mut();
        feed.given_bytes = 0;
        let mut lines = std::mem::take(&mut feed.given);
        let Some(&(number, _)) = lines.first() else {
            return feed.returned.pop_front().map(|(number, fault)| (number, fault.map(|_| Vec::new())));
        };
        if self.well_quoted.is_match(&String::from_iter(lines.iter().map(|(_, line)| line.as_str()))) {
            return Some((number, Ok(cells.iter().map(String::from).collect())));
        }
        // Many programs write TSV with no quoting, so a quote there is a part of the text.
        self.return_to(lines.split_off(1))?;
        let cells = lines[0].1.trim_end_matches(['\r', '\n']).split(char::from(self.delimiter));
        Some((number, Ok(cells.map(String::from).collect())))
    }
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() && self.given_bytes <= TEXT_BYTES {
            match self.returned.pop_front().or_else(|| self.lines.next()) {
                Some((_, Ok(line))) if self.given.is_empty() && line.trim().is_empty() => {}
                Some((number, Ok(line))) => {
                    self.given_bytes += line.len();
                    self.unread.extend(line.as_bytes());
                    self.given.push((number, line));
                }
                fault => {
                    self.returned.extend(fault);
                    break;
                }
            }
        }
        self.unread.read(buffer)
    }
}

fn reader(delimiter: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

/// One line on its own.
pub fn cells_of(line: &str, delimiter: u8) -> Vec<String> {
    let row = reader(delimiter).from_reader(line.as_bytes()).into_records().next();
    row.into_iter().flatten().flat_map(|cells| Vec::from_iter(cells.iter().map(String::from))).collect()
}
