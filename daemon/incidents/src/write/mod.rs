//! The table, or its totals, as users read it or hand it on.

mod csv;
mod html;
mod text;

use std::io::{self, Write};

use eventlens_formats::writers::Format;
use eventlens_plugin_api::{Evidence, Grouping, Harm, Incident, IncidentField, Incidents, Total};

pub use self::html::section;
use crate::name_of;

const TOTAL_COLUMNS: [&str; 4] = ["incidents", "dead", "injured", "missing"];

/// Writes the totals if `count_by` has any grouping, and else the rows.
pub fn write(
    out: &mut impl Write,
    found: &Incidents,
    count_by: &[Grouping],
    format: Format,
) -> io::Result<()> {
    let header = Vec::from_iter(count_by.iter().map(name_of).chain(TOTAL_COLUMNS.map(String::from)));
    let totals = Vec::from_iter(std::iter::once(header.clone()).chain(found.totals.iter().map(cells)));
    match (format, count_by.is_empty()) {
        (Format::Text, true) => found.incidents.iter().try_for_each(|it| text::incident(out, it)),
        (Format::Text, false) => text::table(out, &totals, count_by.len()),
        (Format::Jsonl, true) => {
            found.incidents.iter().try_for_each(|it| writeln!(out, "{}", serde_json::to_string(it)?))
        }
        (Format::Jsonl, false) => found.totals.iter().try_for_each(|total| {
            let counts = [Some(total.incidents as u64), total.dead, total.injured, total.missing]
                .map(serde_json::Value::from);
            let values = total.keys.iter().map(|key| key.value.as_str().into()).chain(counts);
            writeln!(out, "{}", serde_json::Value::from_iter(header.iter().cloned().zip(values)))
        }),
        (Format::Csv, true) => csv::incidents(out, &found.incidents),
        (Format::Csv, false) => csv::table(out, totals),
        (Format::Html, true) => html::page(out, &section(found)),
        (Format::Html, false) => html::page(out, &html::totals(&totals)),
        (Format::Brat, _) => Err(io::Error::other("brat labels texts, and cannot hold a table")),
    }
}

fn cells(total: &Total) -> Vec<String> {
    let counts = [Some(total.incidents as u64), total.dead, total.injured, total.missing];
    total.keys.iter().map(|key| key.value.clone()).chain(counts.map(or_empty)).collect()
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|it| it.to_string()).unwrap_or_default()
}

/// One of a row's three tolls.
struct Toll {
    field: IncidentField,
    count: Option<u64>,
    is_lower_bound: bool,
    /// "12 to 14", unless all reports give the row's own number.
    range: Option<String>,
}

fn tolls(incident: &Incident) -> [Toll; 3] {
    let toll = |field, harm, count: Option<u64>, range: Option<[u64; 2]>| {
        let range = range.filter(|range| range.map(Some) != [count; 2]);
        let range =
            range.map(|[low, high]| if low == high { low.to_string() } else { format!("{low} to {high}") });
        Toll { field, count, is_lower_bound: incident.at_least.contains(&harm), range }
    };
    [
        toll(IncidentField::Dead, Harm::Dead, incident.dead, incident.dead_range),
        toll(IncidentField::Injured, Harm::Injured, incident.injured, incident.injured_range),
        toll(IncidentField::Missing, Harm::Missing, incident.missing, incident.missing_range),
    ]
}

impl Toll {
    fn in_words(&self) -> Option<String> {
        Some(format!("{}{}", if self.is_lower_bound { "at least " } else { "" }, self.count?))
    }
}

fn evidence_for(incident: &Incident, field: IncidentField) -> impl Iterator<Item = &Evidence> {
    incident.evidence.iter().filter(move |it| it.field == field)
}

/// `path:line`, with the page or the record's id if it has one.
fn place_of(evidence: &Evidence) -> String {
    let Evidence { source, path, line, page, .. } = evidence;
    let record = Some(source).filter(|id| !id.starts_with(path)).map(|id| format!(" ({id})"));
    format!("{path}:{line}{}{}", or_empty(page.map(|page| format!(" (page {page})"))), or_empty(record))
}

fn sources_in_words(incident: &Incident) -> String {
    match (incident.sources.len(), incident.independent_sources) {
        (1, _) => "1 source".into(),
        (all, independent) if all == independent => format!("{all} sources"),
        (all, 1) => format!("1 source in {all} copies"),
        (all, independent) => format!("{independent} sources in {all} copies"),
    }
}
