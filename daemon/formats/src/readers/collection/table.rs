//! CSV and TSV: one document a row. The header is found by its names, and gives the delimiter.

use std::cmp::Reverse;
use std::io::Read;
use std::sync::LazyLock;

use eventlens_events::Mistake;
use eventlens_events::record::Record;
use regex::{Captures, Regex};

use super::columns::{Columns, Field};
use super::lines::{self, Line};
use super::rows::{self, Rows};
use crate::readers::{Inputs, ReadOptions};

/// The header is one of this many first lines.
pub(super) const HEAD_LINES: usize = 30;
const LONGEST_HEADER: usize = 1 << 16;

/// A table of one column gets the first, which its text is least likely to hold.
pub(super) const DELIMITERS: [u8; 4] = *b"\t,;|";

static SPACED_QUOTES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"([\t,;|]) +("+)"#).expect("the pattern is valid"));

struct Header {
    line: usize,
    delimiter: u8,
    names: Vec<String>,
}

pub fn read(
    origin: &str,
    stream: impl Read + Send + 'static,
    options: &ReadOptions,
) -> Result<Inputs, Mistake> {
    let mut lines = lines::of(stream);
    let head: Vec<_> = lines.by_ref().take(HEAD_LINES).collect();
    let header = Header::find(&head, options).ok_or_else(|| match head.last() {
        Some((number, Err(cause))) => Mistake::new(origin, cause).on_line(*number),
        _ => Mistake::new(origin, "this table has no header"),
    })?;
    let columns = Columns::find(&header.names, options)
        .and_then(|columns| columns.check_named(&header.names, options).map(|()| columns))
        .map_err(|cause| Mistake::new(origin, cause).on_line(header.line))?;

    let is_spaced = header.is_spaced();
    let lines = head.into_iter().chain(lines).skip(header.line);
    let lines =
        lines.map(move |(number, line)| (number, line.map(|it| if is_spaced { unspaced(&it) } else { it })));
    let records = Rows::new(lines, header.delimiter).filter_map(move |(number, cells)| {
        // Files that were joined repeat their header.
        let is_no_record = |cells: &Vec<String>| {
            *cells == header.names || !cells.iter().any(|it| it.contains(char::is_alphanumeric))
        };
        let record = (!cells.as_ref().is_ok_and(is_no_record)).then(|| header.record(&cells?, columns));
        Some((number, record?))
    });
    Ok(super::inputs(origin, records, options))
}

impl Header {
    /// The line that names the most of the columns that are wanted. A title above it has fewer cells.
    fn find(head: &[Line], options: &ReadOptions) -> Option<Self> {
        let lines = head.iter().filter_map(|(number, line)| Some((*number, line.as_ref().ok()?)));
        let readings = lines.filter(|(_, text)| text.len() < LONGEST_HEADER).flat_map(|(line, text)| {
            let delimiters =
                DELIMITERS.into_iter().filter(|&it| it == DELIMITERS[0] || text.contains(char::from(it)));
            delimiters.map(move |delimiter| Self { line, delimiter, names: rows::cells_of(text, delimiter) })
        });
        readings.filter(|it| it.width() > 0).min_by_key(|header| {
            let has = |field: Field| usize::from(field.find(&header.names, options).is_some());
            // A row of data may have "report" in a cell too, but it has figures as well.
            let is_data = header.line > head[0].0 && header.names.iter().any(|name| is_figure(name));
            let known = if is_data { 0 } else { 2 * has(Field::Text) + has(Field::Id) + has(Field::Date) };
            // With no known name, the first line is the one to show in the error.
            Reverse((known, known > 0 || header.line == head[0].0, header.width()))
        })
    }

    fn width(&self) -> usize {
        self.names.iter().filter(|name| !name.trim().is_empty()).count()
    }

    /// Whether it was typed with a space after each delimiter.
    fn is_spaced(&self) -> bool {
        self.names.len() > 1 && self.names[1..].iter().all(|name| name.starts_with(' '))
    }

    fn record(&self, cells: &[String], columns: Columns) -> Result<Record, String> {
        let used = cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1);
        let named = self.names.len();
        if used > named || cells.len() <= columns.text {
            let advice = "put a cell between quotes if it holds the delimiter or a line break, and double any quote in it";
            return Err(format!("this row has {} cells, and the header has {named}; {advice}", cells.len()));
        }
        let cell = |place: usize| cells.get(place).map_or("", |cell| cell.trim()).to_owned();
        let text = if self.is_spaced() { cell(columns.text) } else { cells[columns.text].clone() };
        Ok(Record { id: columns.id.map(cell), text, date: columns.date.map(cell), events: None })
    }
}

fn is_figure(cell: &str) -> bool {
    cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic)
}

/// Drops the space before a quote that opens a cell. Quotes inside a cell come in pairs.
pub(super) fn unspaced(line: &str) -> String {
    let joined = |parts: &Captures| match parts[2].len() % 2 {
        1 => format!("{}{}", &parts[1], &parts[2]),
        _ => parts[0].to_owned(),
    };
    SPACED_QUOTES.replace_all(line, joined).into_owned()
}
