//! The table and its timeline as a part of a page. It needs no script.

use std::collections::HashMap;
use std::io::{self, Write};

use eventlens_facts::Date;
use eventlens_formats::writers::report;
use eventlens_plugin_api::{Grouping, Incident, IncidentField, Incidents};
use jiff::ToSpan;
use quick_xml::escape::escape;

use super::{evidence_for, or_empty, place_of, sources_in_words, tolls};
use crate::select::period;

const MOST_BARS: usize = 62;
/// With more bars, they have no room for their numbers.
const MOST_NUMBERED: usize = 26;

pub fn page(out: &mut impl Write, section: &str) -> io::Result<()> {
    writeln!(out, "{}<body><main>{section}</main></body></html>", report::head("Incidents"))
}

fn framed(heading: &str, contents: &str) -> String {
    format!(
        "<section id=\"incidents\"><style>\n{}</style><h2>{heading}</h2>\n{contents}</section>\n",
        include_str!("incidents.css")
    )
}

fn tr(tag: &str, cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    cells.into_iter().map(|cell| format!("<{tag}>{}</{tag}>", cell.as_ref())).collect()
}

/// The first row is the header.
pub fn totals(rows: &[Vec<String>]) -> String {
    let row = |(index, row): (usize, &Vec<String>)| {
        format!("<tr>{}</tr>\n", tr(if index == 0 { "th" } else { "td" }, row.iter().map(escape)))
    };
    framed("Incidents", &format!("<table>{}</table>", String::from_iter(rows.iter().enumerate().map(row))))
}

pub fn section(found: &Incidents) -> String {
    let incidents = &found.incidents;
    let undated = incidents.iter().filter(|it| it.date.is_none()).count();
    let mut note = format!(
        "{} in all, {undated} of them undated. Choose a value to see its sentences.",
        incidents.len()
    );
    if found.undated > 0 {
        note += &format!(" The date filter left out {} undated.", found.undated);
    }
    let header = tr("th", ["Date", "Place", "Type", "Dead", "Injured", "Missing", "Actors", "Sources"]);
    let rows = String::from_iter(incidents.iter().map(row));
    let table = format!("<table><thead><tr>{header}</tr></thead><tbody>\n{rows}</tbody></table>");
    framed(
        "Incidents",
        &format!("{}<p class=\"quiet\">{note}</p>{table}", timeline(incidents).unwrap_or_default()),
    )
}

fn row(incident: &Incident) -> String {
    let cell = |field, value: &str, note: String| {
        let cite = |it: &eventlens_plugin_api::Evidence| {
            let marked = match it.sentence.split_once(&it.text) {
                Some((before, after)) => {
                    format!("{}<b>{}</b>{}", escape(before), escape(&it.text), escape(after))
                }
                None => escape(&it.sentence).into(),
            };
            format!("<p>{marked} <span class=\"quiet\">{}</span></p>", escape(place_of(it)))
        };
        let fixed = if incident.fixed.contains(&field) { quiet("fixed by you") } else { String::new() };
        match String::from_iter(evidence_for(incident, field).map(cite)) {
            cited if cited.is_empty() || value.is_empty() => format!("{}{note}{fixed}", escape(value)),
            cited => format!("<details><summary>{}</summary>{cited}</details>{note}{fixed}", escape(value)),
        }
    };
    let time = or_empty(incident.time.as_deref().filter(|_| incident.date.is_none()).map(quiet));
    let mut cells = vec![
        cell(IncidentField::Date, incident.date.as_deref().unwrap_or("undated"), time),
        cell(IncidentField::Place, incident.place.as_deref().unwrap_or_default(), String::new()),
        cell(IncidentField::Type, &incident.incident_type.replace('_', " "), String::new()),
    ];
    let range = |range: &String| quiet(&format!("reports: {range}"));
    cells.extend(
        tolls(incident)
            .map(|it| cell(it.field, &or_empty(it.in_words()), or_empty(it.range.as_ref().map(range)))),
    );
    cells.push(cell(IncidentField::Actors, &incident.actors.join("; "), String::new()));
    let sources = tr("p", incident.sources.iter().map(escape));
    let doubts = incident
        .may_be_same
        .iter()
        .map(escape)
        .map(|id| format!("<div class=\"quiet\">may be <a href=\"#{id}\">{id}</a></div>"));
    let (id, count) = (escape(&incident.id), sources_in_words(incident));
    cells.push(format!(
        "<details><summary>{count}</summary>{sources}<p class=\"quiet\">Row {id}</p></details>{}",
        String::from_iter(doubts)
    ));
    format!("<tr id=\"{id}\">{}</tr>\n", tr("td", cells))
}

fn quiet(text: &str) -> String {
    format!("<div class=\"quiet\">{}</div>", escape(text))
}

/// A bar for each day, week, month or year: the finest of these that fit. Each leads to its latest row.
fn timeline(incidents: &[Incident]) -> Option<String> {
    let dated =
        Vec::from_iter(incidents.iter().filter_map(|it| Some((it.date.as_ref()?.parse::<Date>().ok()?, it))));
    let (first, last) = (dated.iter().map(|it| it.0).min()?, dated.iter().map(|it| it.0).max()?);
    let periods = |by| {
        let mut periods =
            Vec::from_iter(first.series(1.day()).take_while(|&day| day <= last).map(|day| period(day, by)));
        periods.dedup();
        (by, periods)
    };
    let finest = [Grouping::Day, Grouping::Week, Grouping::Month]
        .into_iter()
        .map(periods)
        .find(|it| it.1.len() <= MOST_BARS);
    let (by, periods) = finest.unwrap_or_else(|| periods(Grouping::Year));
    let mut counts = HashMap::new();
    dated.iter().for_each(|(date, it)| counts.entry(period(*date, by)).or_insert((0, &it.id)).0 += 1);
    let (most, every) = (counts.values().map(|it| it.0).max()?, periods.len().div_ceil(6));
    let bar = |(index, name): (usize, &String)| {
        let has_room = index == 0 || periods.len() - index >= every;
        let label =
            if index % every == 0 && has_room { format!(" data-label=\"{name}\"") } else { String::new() };
        let Some(&(count, id)) = counts.get(name) else { return format!("<span{label}></span>") };
        let (share, number) =
            (100 * count / most, or_empty((periods.len() <= MOST_NUMBERED).then_some(count)));
        format!(
            "<a href=\"#{}\" title=\"{name}: {count}\" style=\"--share:{share}%\"{label}>{number}</a>",
            escape(id)
        )
    };
    Some(format!(
        "<figure class=\"periods\" aria-label=\"Timeline of incidents\">{}</figure>",
        String::from_iter(periods.iter().enumerate().map(bar))
    ))
}
