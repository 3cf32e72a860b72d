//! One row from the reports of one incident. Each value is one report's, and nothing is added up.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use eventlens_corrections::IncidentCorrection;
use eventlens_events::Harm;
use eventlens_plugin_api::{self as api, Evidence, Incident, IncidentField};

use crate::report::{Quote, folded, name_terms};
use crate::table::Node;
use crate::{Aliases, Report, fix, named};

const MOST_ACTORS: usize = 8;

/// A row's place is chosen by so many of its first reports.
const MOST_COMPARED: usize = 32;

/// In the order of [`Harm::ALL`].
pub(crate) const TOLLS: [(IncidentField, api::Harm); 3] = [
    (IncidentField::Dead, api::Harm::Dead),
    (IncidentField::Injured, api::Harm::Injured),
    (IncidentField::Missing, api::Harm::Missing),
];

/// The report that gives each field its value.
struct Choice<'a> {
    kind: &'a Report,
    time: Option<&'a Report>,
    place: Option<&'a Report>,
    tolls: [Option<&'a Report>; 3],
}

impl<'a> Choice<'a> {
    fn among(nodes: &[&'a Node]) -> Self {
        let reports = Vec::from_iter(nodes.iter().map(|node| node.report()));
        let kind = commonest(&reports, |it| Some(it.kind())).unwrap_or(reports[0]);
        let time = commonest(&reports, |it| it.date).or_else(|| commonest(&reports, |it| it.weekday));
        // The place whose names the other reports bear out, and then the plainest.
        let support = |report: &Report| {
            let names = name_terms(&report.place.as_ref()?.text);
            let agreeing = nodes
                .iter()
                .take(MOST_COMPARED)
                .filter(|node| node.profile.mentions(&names) == names.len())
                .count();
            Some((!names.is_empty(), agreeing, Reverse(report.place.as_ref()?.text.len())))
        };
        Self {
            kind,
            time: time.or(reports.iter().copied().find(|it| it.time.is_some())),
            place: reports.iter().rev().copied().filter(|it| it.place.is_some()).max_by_key(|it| support(it)),
            tolls: Harm::ALL.map(|harm| latest(&reports, harm)),
        }
    }
}

/// The first report that has the value that most have.
fn commonest<'a, T: Eq + Hash>(
    reports: &[&'a Report],
    value: impl Fn(&'a Report) -> Option<T>,
) -> Option<&'a Report> {
    let mut counts = HashMap::<T, usize>::new();
    reports.iter().filter_map(|it| value(it)).for_each(|it| *counts.entry(it).or_default() += 1);
    reports
        .iter()
        .rev()
        .filter_map(|&it| Some((counts[&value(it)?], it)))
        .max_by_key(|it| it.0)
        .map(|it| it.1)
}

/// Tolls mostly rise, so the highest is taken for the latest among reports of one day or of none. A report that
/// gives under half of the highest tells of some of the victims, such as those from one town.
fn latest<'a>(reports: &[&'a Report], harm: Harm) -> Option<&'a Report> {
    let highest = reports.iter().filter_map(|it| it.toll.get(harm)).max()?;
    // The missing are found, so their number may fall to nothing.
    let least = if harm == Harm::Missing { 0 } else { highest / 2 };
    let stating = reports.iter().copied().filter(|it| it.toll.get(harm) >= Some(least));
    let last = stating.clone().filter_map(|it| it.written).max();
    stating.filter(|it| it.written.is_none() || it.written == last).max_by_key(|it| it.toll.get(harm))
}

/// `corrections` come the oldest first.
pub(crate) fn summary(nodes: &[&Node], corrections: &[&IncidentCorrection], aliases: &Aliases) -> Incident {
    let choice = Choice::among(nodes);
    let toll = |harm: Harm| choice.tolls[harm as usize].and_then(|it| it.toll.get(harm));
    let is_bound =
        |harm: &Harm| choice.tolls[*harm as usize].is_some_and(|it| it.toll.at_least.contains(harm));
    let [dead_range, injured_range, missing_range] = Harm::ALL.map(|harm| {
        let counts = nodes.iter().filter_map(|node| node.report().toll.get(harm));
        Some([counts.clone().min()?, counts.max()?])
    });
    let ranks: HashMap<_, _> = nodes.iter().enumerate().map(|(rank, node)| (node.id, rank)).collect();
    let is_original = |&rank: &usize| {
        let mut copies = nodes[rank].links.iter().filter(|(_, link)| link.is_copy);
        !copies.any(|(other, _)| ranks.get(other).is_some_and(|&other| other < rank))
    };
    let mut seen = HashSet::new();
    let sources = nodes.iter().flat_map(|node| &node.copies).filter(|(origin, _)| seen.insert(*origin));
    let mut incident = Incident {
        id: nodes[0].report().id.clone(),
        date: choice.time.and_then(|it| it.date).map(|date| date.to_string()),
        time: choice.time.and_then(|it| Some(it.time.as_ref()?.text.clone())),
        place: choice.place.and_then(|it| Some(it.place.as_ref()?.text.clone())),
        incident_type: choice.kind.kind().into(),
        subtype: choice.kind.subtype.clone(),
        dead: toll(Harm::Dead),
        injured: toll(Harm::Injured),
        missing: toll(Harm::Missing),
        at_least: Harm::ALL.into_iter().filter(is_bound).map(|harm| TOLLS[harm as usize].1).collect(),
        actors: actors(nodes, aliases),
        sources: sources.map(|(_, report)| report.source.clone()).collect(),
        independent_sources: (0..nodes.len()).filter(is_original).count(),
        corrections: corrections.iter().map(|it| it.id.clone()).collect(),
        dead_range,
        injured_range,
        missing_range,
        ..Incident::default()
    };
    for (field, value) in corrections.iter().flat_map(|it| &it.values) {
        named(field).into_iter().for_each(|field| fix::apply(&mut incident, field, value));
    }
    incident.place = incident.place.map(|place| aliases.replace(&place));
    let is_fixed = incident.fixed.contains(&IncidentField::Place);
    let others =
        nodes.iter().filter(|_| !is_fixed).filter_map(|node| Some(&node.report().place.as_ref()?.text));
    let known =
        incident.place.iter().chain(others).map(|place| aliases.within(place)).find(|it| !it.is_empty());
    incident.within = known.unwrap_or_else(|| Vec::from_iter(incident.place.as_deref().and_then(last_name)));
    incident
}

/// "Kabul" in "a market in western Kabul". A script without capitals gives all its words.
fn last_name(place: &str) -> Option<String> {
    let words = Vec::from_iter(place.split_whitespace());
    let is_name = |word: &str| word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase());
    let last = words
        .iter()
        .rposition(|word| !name_terms(word).is_empty())
        .or(words.iter().rposition(|it| is_name(it)))?;
    let is_joined = |word: &&&str| {
        is_name(word) && word.ends_with(|c| c != ',') && !word.ends_with("'s") && !word.ends_with("’s")
    };
    let first = last - words[..last].iter().rev().take_while(is_joined).count();
    let end =
        last + 1 + words[last..].windows(2).take_while(|it| is_joined(&&it[0]) && is_name(it[1])).count();
    let name = words[first..end].join(" ");
    let name = name.trim_end_matches([',', '.', ':', ';', ')']);
    Some(
        name.strip_suffix("'s")
            .or(name.strip_suffix("’s"))
            .unwrap_or(name)
            .trim_start_matches("The ")
            .to_owned(),
    )
}

fn actors(nodes: &[&Node], aliases: &Aliases) -> Vec<String> {
    let mut actors: Vec<(String, String)> = Vec::new();
    for quote in nodes.iter().flat_map(|node| &node.report().actors) {
        let actor = aliases.replace(&quote.text);
        let key = format!(" {} ", folded(&actor));
        if actors.len() < MOST_ACTORS
            && !actors.iter().any(|(known, _)| known.contains(&key) || key.contains(known))
        {
            actors.push((key, actor));
        }
    }
    actors.into_iter().map(|it| it.1).collect()
}

pub(crate) fn evidence(nodes: &[&Node]) -> Vec<Evidence> {
    let choice = Choice::among(nodes);
    let mut evidence = Vec::new();
    let mut cite = |field, chosen: Option<&Report>, quotes: &dyn Fn(&Report) -> &[Quote]| {
        let others = nodes
            .iter()
            .map(|node| node.report())
            .filter(|it| chosen.is_none_or(|chosen| chosen.id != it.id));
        for report in chosen.into_iter().chain(others) {
            evidence.extend(quotes(report).iter().cloned().map(|Quote { text, sentence, line, page }| {
                Evidence {
                    source: report.source.clone(),
                    report: report.id.clone(),
                    path: report.path.clone(),
                    field,
                    line,
                    page,
                    text,
                    sentence,
                }
            }));
        }
    };
    cite(IncidentField::Type, Some(choice.kind), &|it| std::slice::from_ref(&it.trigger));
    cite(IncidentField::Date, choice.time, &|it| it.time.as_slice());
    cite(IncidentField::Place, choice.place, &|it| it.place.as_slice());
    (0..3).for_each(|harm| cite(TOLLS[harm].0, choice.tolls[harm], &|it| it.casualties[harm].as_slice()));
    cite(IncidentField::Actors, None, &|it| &it.actors);
    evidence
}
