//! Files that hold many documents. They are read a record at a time, so their size does not matter.

pub mod columns;
pub mod jsonl;
mod lines;
pub mod lookup;
mod rows;
pub mod table;
#[cfg(test)]
mod tests;

use eventlens_events::Mistake;
use eventlens_events::record::Record;

use super::{Input, Inputs, ReadOptions, markdown};
use crate::{Source, dates};

/// A record and the line on which it starts, or what is wrong there.
type Found = (usize, Result<Record, String>);

fn inputs(
    origin: &str,
    records: impl Iterator<Item = Found> + Send + 'static,
    options: &ReadOptions,
) -> Inputs {
    let (origin, options) = (origin.to_owned(), options.clone());
    let from_path = dates::in_path(&origin, options.date_order);
    let mut records = records.peekable();
    if records.peek().is_none() {
        return Box::new([Err(Mistake::new(origin, "this collection has no records"))].into_iter());
    }
    Box::new(records.map(move |(line, record)| {
        let record = record.map_err(|cause| Mistake::new(&origin, cause).on_line(line))?;
        let triggers = record.given_triggers();
        let id = record.id.filter(|id| !id.is_empty()).unwrap_or_else(|| format!("{origin}:{line}"));
        let prose = triggers.is_none().then(|| markdown::without_html(&record.text)).flatten();
        let source = Source { id, prose, line: Some(line), ..Source::named(&origin) };
        let mut input = Input { source, text: record.text, triggers, warnings: Vec::new() };
        input.state_date(record.date.as_deref().unwrap_or_default(), &options);
        // Where records have dates of their own, the one in the path is that of the export.
        input.completed_with(from_path.filter(|_| record.date.is_none()), &options)
    }))
}
