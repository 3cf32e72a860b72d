//! For reading in a terminal.

use std::io::{self, Write};

use eventlens_formats::writers::printable;
use eventlens_plugin_api::{Evidence, Incident};

use super::{or_empty, place_of, sources_in_words, tolls};
use crate::name_of;

pub fn incident(out: &mut impl Write, incident: &Incident) -> io::Result<()> {
    let Incident { id, date, time, place, incident_type, actors, sources, may_be_same, fixed, .. } = incident;
    let heading =
        [date.as_deref().unwrap_or("undated"), incident_type, place.as_deref().unwrap_or("(no place)")];
    writeln!(out, "{} [{id}]", heading.map(printable).join("  "))?;
    let tolls = tolls(incident).into_iter().filter_map(|toll| {
        let range = or_empty(toll.range.as_ref().map(|range| format!(" (reports say {range})")));
        Some(format!("{} {}{range}", toll.in_words()?, name_of(toll.field)))
    });
    let lines = [
        ("time", or_empty(time.as_ref().filter(|_| date.is_none()))),
        ("toll", Vec::from_iter(tolls).join(", ")),
        ("actors", actors.join("; ")),
        (&sources_in_words(incident), sources.join(", ")),
        ("may be the same as", may_be_same.join(", ")),
        ("fixed by you", Vec::from_iter(fixed.iter().map(name_of)).join(", ")),
    ];
    lines
        .iter()
        .filter(|it| !it.1.is_empty())
        .try_for_each(|(name, value)| writeln!(out, "  {name}: {}", printable(value)))?;
    // The sentence behind each value, once for all the values that it gives.
    let mut cited = Vec::<(&Evidence, Vec<String>)>::new();
    for evidence in incident.evidence.chunk_by(|a, b| a.field == b.field).map(|all| &all[0]) {
        match cited
            .iter_mut()
            .find(|(it, _)| (&it.report, &it.sentence) == (&evidence.report, &evidence.sentence))
        {
            Some((_, fields)) => fields.push(name_of(evidence.field)),
            None => cited.push((evidence, vec![name_of(evidence.field)])),
        }
    }
    for (evidence, fields) in cited {
        writeln!(
            out,
            "    {}: {}: {}",
            printable(&place_of(evidence)),
            fields.join(", "),
            printable(&evidence.sentence)
        )?;
    }
    writeln!(out)
}

/// The first `names` columns are text, and the others numbers.
pub fn table(out: &mut impl Write, rows: &[Vec<String>], names: usize) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows[0].len()).map(width));
    rows.iter().try_for_each(|row| {
        let cells = row.iter().map(|cell| printable(cell)).zip(&widths).enumerate();
        let cells =
            cells.map(
                |(column, (cell, &width))| {
                    if column < names { format!("{cell:width$}") } else { format!("{cell:>width$}") }
                },
            );
        writeln!(out, "{}", Vec::from_iter(cells).join("  ").trim_end())
    })
}
