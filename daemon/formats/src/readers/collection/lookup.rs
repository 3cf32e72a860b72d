//! A small table that holds settings and no documents, such as one of aliases.

use std::cmp::Reverse;
use std::fs::File;
use std::path::Path;

use eventlens_events::Mistake;

use super::lines;
use super::rows::{self, Rows};
use super::table::{DELIMITERS, HEAD_LINES, unspaced};

/// A folder's aliases of places and actors. It is no document.
pub const ALIASES_FILE: &str = "eventlens-aliases.csv";

pub struct Lookup {
    /// In lower case, with spaces for underscores.
    pub header: Vec<String>,
    /// Each with its line. Cells are trimmed, and empty rows are left out.
    pub rows: Vec<(usize, Vec<String>)>,
}

/// The header is the first line that has the most of `names`, and gives the delimiter.
pub fn read_table(path: &Path, names: &[&str]) -> Result<Lookup, Mistake> {
    let mistake = |cause: String| Mistake::new(path.display(), cause);
    let mut lines = lines::of(File::open(path).map_err(|error| mistake(error.to_string()))?);
    let head: Vec<_> = lines.by_ref().take(HEAD_LINES).collect();
    let trimmed = |cells: Vec<String>| {
        Vec::from_iter(cells.iter().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")))
    };
    let as_names =
        |cells: &[String]| Vec::from_iter(cells.iter().map(|it| it.to_lowercase().replace('_', " ")));
    let readings = head.iter().filter_map(|(number, line)| Some((*number, line.as_ref().ok()?))).flat_map(
        |(number, line)| {
            DELIMITERS.map(|delimiter| {
                (number, delimiter, as_names(&trimmed(rows::cells_of(&unspaced(line), delimiter))))
            })
        },
    );
    let known = |header: &[String]| header.iter().filter(|name| names.contains(&name.as_str())).count();
    let (line, delimiter, header) =
        readings.min_by_key(|it| Reverse(known(&it.2))).unwrap_or((0, b',', Vec::new()));
    let lines =
        head.into_iter().chain(lines).skip(line).map(|(number, line)| (number, line.map(|it| unspaced(&it))));
    let mut rows = Vec::new();
    for (number, cells) in Rows::new(lines, delimiter) {
        let cells = trimmed(cells.map_err(|cause| mistake(cause).on_line(number))?);
        if known(&header) > 1 && cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            let cause = format!("this row has {} cells, and the header has {}", cells.len(), header.len());
            return Err(mistake(cause)
                .on_line(number)
                .help("put a cell between quotes if it holds the delimiter"));
        }
        let is_row =
            cells.iter().any(|cell| cell.contains(char::is_alphanumeric)) && as_names(&cells) != header;
        rows.extend(is_row.then_some((number, cells)));
    }
    Ok(Lookup { header, rows })
}
