//! JSONL: one document a line. A broken line costs that line alone.

use std::io::Read;

use eventlens_events::Mistake;
use eventlens_events::record::{Record, json_cause};
use serde_json::{Map, Value};

use super::columns::Columns;
use super::lines;
use crate::readers::{Inputs, ReadOptions};

pub fn read(
    origin: &str,
    stream: impl Read + Send + 'static,
    options: &ReadOptions,
) -> Result<Inputs, Mistake> {
    let mut lines =
        lines::of(stream).filter(|(_, line)| !line.as_ref().is_ok_and(|it| is_blank(it))).peekable();
    if let Some((number, Ok(first))) = lines.peek()
        && (first.trim_start().starts_with('[') || first.trim() == "{")
    {
        let mistake = Mistake::new(origin, "this is JSON, but not JSONL with one object on each line");
        return Err(mistake.on_line(*number).help("`jq -c 'arrays[], objects'` turns it into JSONL"));
    }
    let mut doubt = lines.peek().and_then(|(number, first)| {
        let cause = absent_field(first.as_ref().ok()?, options)?;
        Some(Mistake::new(origin, cause).on_line(*number))
    });
    let own_options = options.clone();
    let records = lines.map(move |(number, line)| (number, line.and_then(|line| parse(&line, &own_options))));
    Ok(Box::new(super::inputs(origin, records, options).map(move |mut input| {
        input.iter_mut().for_each(|input| input.warnings.extend(doubt.take()));
        input
    })))
}

/// A record may lack a field that the user named, but if the first does, the name may be a slip.
fn absent_field(line: &str, options: &ReadOptions) -> Option<String> {
    let fields: Map<String, Value> = serde_json::from_str(line).ok()?;
    let names = Vec::from_iter(fields.keys().cloned());
    Columns::find(&names, options).ok()?.check_named(&names, options).err()
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

fn parse(line: &str, options: &ReadOptions) -> Result<Record, String> {
    let mut fields: Map<String, Value> =
        serde_json::from_str(line.trim()).map_err(|error| json_cause(&error))?;
    let names: Vec<_> = fields.keys().cloned().collect();
    let columns = Columns::find(&names, options)?;
    let value = |place: usize| match &fields[&names[place]] {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(format!("{:?} must be text or a number", names[place])),
    };
    let (text, id) = (value(columns.text)?, columns.id.map(value).transpose()?);
    // A date of a strange shape costs the date, and not the record.
    let date = columns.date.map(|place| value(place).unwrap_or_else(|_| fields[&names[place]].to_string()));
    let events = serde_json::from_value(fields.remove("events").unwrap_or_default());
    Record { id, text, date, events: events.map_err(|error| format!("in \"events\": {error}"))? }.checked()
}
