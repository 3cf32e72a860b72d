//! The values that a user puts in the place of a row's own.

use eventlens_facts::dates;
use eventlens_plugin_api::{Incident, IncidentField};

use crate::report::kind_of;
use crate::row::TOLLS;

const LONGEST_VALUE: usize = 1000;
const AT_LEAST: &str = "at least ";

/// A value as it is to be stored. An empty one says that the field is unknown.
pub(crate) fn checked(field: IncidentField, value: &str) -> Result<String, String> {
    let value = value.trim();
    match field {
        _ if value.len() > LONGEST_VALUE => Err(format!("a value may have at most {LONGEST_VALUE} bytes")),
        IncidentField::Type if value.is_empty() => Err("an incident needs a type".into()),
        IncidentField::Type => Ok(value.to_lowercase()),
        IncidentField::Date if !value.is_empty() => dates::parse(value, None).map(|date| date.to_string()),
        IncidentField::Dead | IncidentField::Injured | IncidentField::Missing if !value.is_empty() => {
            let is_count = count(value).is_some();
            is_count
                .then(|| value.into())
                .ok_or(format!("{value:?} is not a number such as 12, or \"at least 12\""))
        }
        _ => Ok(value.into()),
    }
}

fn count(value: &str) -> Option<u64> {
    value.strip_prefix(AT_LEAST).unwrap_or(value).parse().ok()
}

pub(crate) fn apply(incident: &mut Incident, field: IncidentField, value: &str) {
    let Ok(value) = checked(field, value) else { return };
    let text = Some(value.clone()).filter(|value| !value.is_empty());
    match field {
        IncidentField::Type => {
            (incident.incident_type, incident.subtype) = (kind_of(&value).into(), value.clone())
        }
        IncidentField::Date => (incident.date, incident.time) = (text, None),
        IncidentField::Place => incident.place = text,
        IncidentField::Dead => incident.dead = count(&value),
        IncidentField::Injured => incident.injured = count(&value),
        IncidentField::Missing => incident.missing = count(&value),
        IncidentField::Actors => {
            incident.actors =
                value.split('|').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect();
        }
    }
    if let Some(&(_, harm)) = TOLLS.iter().find(|toll| toll.0 == field) {
        incident.at_least.retain(|&it| it != harm);
        incident.at_least.extend(value.starts_with(AT_LEAST).then_some(harm));
    }
    if let Err(place) = incident.fixed.binary_search(&field) {
        incident.fixed.insert(place, field);
    }
}
