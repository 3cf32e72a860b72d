//! Choosing rows, and counting them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use eventlens_events::ontology::type_matches;
use eventlens_facts::{Date, dates};
use eventlens_plugin_api::{Grouping, Incident, Incidents, Key, ListIncidents, RoleFilter, Total};

use crate::report::frame_name;
use crate::{Aliases, Table};

/// A request that has been checked.
#[derive(Default)]
pub struct Selection {
    request: ListIncidents,
}

impl Selection {
    pub fn new(mut request: ListIncidents) -> Result<Self, String> {
        for day in [&mut request.since, &mut request.until].into_iter().flatten() {
            *day = dates::parse(day, None)?.to_string();
        }
        if let Some((since, until)) =
            request.since.as_ref().zip(request.until.as_ref()).filter(|(since, until)| since > until)
        {
            return Err(format!("no day is both since {since} and until {until}"));
        }
        for role in request.roles.iter_mut().filter_map(|filter| filter.role.as_mut()) {
            *role = match &*role.to_lowercase() {
                "place" => "place".into(),
                "actor" | "actors" | "participant" => "actor".into(),
                _ => return Err(format!("an incident has no role {role:?}; its roles are place and actor")),
            };
        }
        if (1..request.count_by.len()).any(|it| request.count_by[..it].contains(&request.count_by[it])) {
            return Err("the totals cannot be counted by one thing twice".into());
        }
        let has_period = request
            .count_by
            .iter()
            .any(|by| !matches!(by, Grouping::Type | Grouping::Place | Grouping::Region));
        if !request.count_by.is_empty() && request.since.as_ref().or(request.until.as_ref()).is_some() {
            request.undated = true;
            request.count_by.extend((!has_period).then_some(Grouping::Dated));
        }
        Ok(Self { request })
    }

    pub fn count_by(&self) -> &[Grouping] {
        &self.request.count_by
    }

    fn is_in_time(&self, incident: &Incident) -> bool {
        let ListIncidents { since, until, undated, .. } = &self.request;
        let is_bounded = since.is_some() || until.is_some();
        match &incident.date {
            None => *undated || !is_bounded,
            Some(_) if !is_bounded => !undated,
            Some(date) => {
                since.as_ref().is_none_or(|it| date >= it) && until.as_ref().is_none_or(|it| date <= it)
            }
        }
    }

    fn fits(&self, incident: &Incident, aliases: &Aliases) -> bool {
        let ListIncidents { types, roles, .. } = &self.request;
        let is_of = |filter: &String| {
            type_matches(filter, &incident.subtype)
                || frame_name(filter).any(|it| type_matches(it, &incident.subtype))
        };
        let has = |RoleFilter { role, text }: &RoleFilter| {
            let is_asked = |name| role.as_ref().is_none_or(|role| role == name);
            let places = incident.place.iter().chain(&incident.within).filter(|_| is_asked("place"));
            places
                .chain(incident.actors.iter().filter(|_| is_asked("actor")))
                .any(|it| aliases.matches(it, text))
        };
        (types.is_empty() || types.iter().any(is_of)) && roles.iter().all(has)
    }
}

/// The latest first, and the undated last.
fn order<'a>(date: Option<&'a str>, id: &'a str) -> impl Ord + use<'a> {
    (Reverse(date), id)
}

impl Table {
    pub fn list(&self, selection: &Selection) -> Incidents {
        let ListIncidents { count_by, limit, after, .. } = &selection.request;
        let is_wanted = |it: &Incident| {
            (it.date.is_none() || selection.is_in_time(it)) && selection.fits(it, self.aliases())
        };
        let fitting = self.rows().filter(|row| is_wanted(&row.summary));
        let (mut rows, undated): (Vec<_>, Vec<_>) =
            fitting.partition(|row| selection.is_in_time(&row.summary));
        let found = Incidents { count: rows.len(), undated: undated.len(), ..Incidents::default() };
        if !count_by.is_empty() {
            return Incidents { totals: totals(rows.iter().map(|row| &row.summary), count_by), ..found };
        }
        // A page ends at a date and an id, so rows that arrive meanwhile move no others across its end.
        if let Some((date, id)) = after.as_ref().and_then(|after| after.split_once(' ')) {
            let last = order(Some(date).filter(|it| !it.is_empty()), id);
            rows.retain(|row| order(row.summary.date.as_deref(), &row.summary.id) > last);
        }
        let mut page = Vec::from_iter(
            rows.iter().map(|&row| (order(row.summary.date.as_deref(), &row.summary.id), row)),
        );
        if let Some(limit) = limit.filter(|&limit| limit < page.len()) {
            page.select_nth_unstable_by(limit, |a, b| a.0.cmp(&b.0));
            page.truncate(limit);
        }
        page.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let last = page.last().filter(|_| page.len() < rows.len()).map(|(_, row)| &row.summary);
        let next = last.map(|it| format!("{} {}", it.date.as_deref().unwrap_or_default(), it.id));
        Incidents { incidents: page.iter().map(|(_, row)| self.shown(row)).collect(), next, ..found }
    }
}

fn key(incident: &Incident, by: Grouping) -> String {
    let name = |name: Option<&String>| name.map_or("unknown".into(), String::clone);
    match by {
        Grouping::Type => incident.incident_type.clone(),
        Grouping::Place => name(incident.within.first()),
        Grouping::Region => name(incident.within.last()),
        _ => incident
            .date
            .as_ref()
            .and_then(|date| date.parse().ok())
            .map_or("undated".into(), |date| period(date, by)),
    }
}

pub(crate) fn period(date: Date, by: Grouping) -> String {
    let format = match by {
        Grouping::Day => "%Y-%m-%d",
        Grouping::Week => "%G-W%V",
        Grouping::Month => "%Y-%m",
        Grouping::Year => "%Y",
        _ => "dated",
    };
    date.strftime(format).to_string()
}

fn totals<'a>(incidents: impl Iterator<Item = &'a Incident>, count_by: &[Grouping]) -> Vec<Total> {
    let mut totals = BTreeMap::<Vec<String>, (usize, [Option<u64>; 3])>::new();
    for incident in incidents {
        let (count, sums) = totals.entry(count_by.iter().map(|&by| key(incident, by)).collect()).or_default();
        *count += 1;
        for (sum, toll) in sums.iter_mut().zip([incident.dead, incident.injured, incident.missing]) {
            *sum = sum.iter().copied().chain(toll).reduce(u64::saturating_add);
        }
    }
    let total = |(values, (incidents, [dead, injured, missing])): (Vec<String>, (_, [_; 3]))| {
        let keys = count_by.iter().zip(values).map(|(&by, value)| Key { by, value }).collect();
        Total { keys, incidents, dead, injured, missing }
    };
    totals.into_iter().map(total).collect()
}
