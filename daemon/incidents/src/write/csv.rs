//! For a spreadsheet.

use std::io::{self, Write};

use eventlens_formats::writers::csv::{MARK, as_text, io_error, rows};
use eventlens_plugin_api::{Incident, IncidentField as Field};

use super::{evidence_for, or_empty, place_of, tolls};
use crate::name_of;

const HEADER: &str = "id,date,place,type,dead,injured,missing,actors,sources,independent_sources,at_least,dead_range,\
    injured_range,missing_range,time,within,subtype,may_be_same,fixed";
const CITED: [Field; 7] =
    [Field::Date, Field::Place, Field::Type, Field::Dead, Field::Injured, Field::Missing, Field::Actors];

pub fn incidents(out: &mut impl Write, incidents: &[Incident]) -> io::Result<()> {
    let header = HEADER.split(',').map(String::from).chain(CITED.map(|field| name_of(field) + "_evidence"));
    table(out, std::iter::once(header.collect()).chain(incidents.iter().map(row)))
}

fn row(it: &Incident) -> Vec<String> {
    let list = |items: &[String]| items.join(" | ");
    let mut cells = vec![
        it.id.clone(),
        or_empty(it.date.as_ref()),
        or_empty(it.place.as_ref()),
        it.incident_type.clone(),
    ];
    cells.extend([it.dead, it.injured, it.missing].map(or_empty));
    cells.extend([list(&it.actors), list(&it.sources), it.independent_sources.to_string()]);
    cells.push(list(&Vec::from_iter(it.at_least.iter().map(name_of))));
    cells.extend(tolls(it).map(|toll| or_empty(toll.range)));
    cells.extend([or_empty(it.time.as_ref()), list(&it.within), it.subtype.clone(), list(&it.may_be_same)]);
    cells.push(list(&Vec::from_iter(it.fixed.iter().map(name_of))));
    let cited = |field| evidence_for(it, field).next().map(|it| format!("{}: {}", place_of(it), it.sentence));
    cells.extend(CITED.map(|field| or_empty(cited(field))));
    cells
}

/// The first row is the header.
pub fn table(out: &mut impl Write, table: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
    let mut table = table.into_iter();
    write!(out, "{MARK}{}\r\n", table.next().unwrap_or_default().join(","))?;
    let mut rows = rows(out);
    table.try_for_each(|row| rows.write_record(row.iter().map(|cell| as_text(cell))).map_err(io_error))?;
    rows.flush()
}
