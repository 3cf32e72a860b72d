//! The days that a query asks for, as terms of the full-text index. An event is marked with each prefix
//! of its date, from the millennium to the day, so any range is the union of a few terms.

use std::ops::RangeInclusive;

use eventlens_formats::Date;
use eventlens_plugin_api::Query;

/// How many digits of `20180123` each prefix leaves off.
const LEVELS: [u32; 6] = [7, 6, 5, 4, 2, 0];

const LAST_DAY: u32 = 99_991_231;

const UNDATED: &str = "u";

/// Which events a query wants by their dates.
#[derive(Clone)]
pub struct Days {
    range: Option<RangeInclusive<u32>>,
    has_undated: bool,
}

impl Days {
    pub const UNDATED: Self = Self { range: None, has_undated: true };

    /// `None` if dates do not matter.
    pub fn of(Query { since, until, undated, .. }: &Query) -> Result<Option<Self>, String> {
        let day = |name: &str, given: &Option<String>| {
            let refused = || format!("`{name}` is a day, such as 2018-01-23");
            given.as_deref().map(|given| number(given).ok_or_else(refused)).transpose()
        };
        let range = match (day("since", since)?, day("until", until)?) {
            (None, None) => return Ok(undated.then_some(Self::UNDATED)),
            (first, last) => first.unwrap_or(0)..=last.unwrap_or(LAST_DAY),
        };
        match range.is_empty() {
            true => Err("`since` is later than `until`".into()),
            false => Ok(Some(Self { range: Some(range), has_undated: *undated })),
        }
    }

    pub fn leaves_out_undated(&self) -> bool {
        !self.has_undated
    }

    /// An event is wanted if it has any of these.
    pub fn terms(&self) -> Vec<String> {
        let mut terms = Vec::from_iter(self.has_undated.then(|| UNDATED.into()));
        self.range.iter().for_each(|range| cover(range, 0..=LAST_DAY, &LEVELS, &mut terms));
        terms
    }
}

pub fn terms_of(date: Option<&str>) -> Vec<String> {
    date.and_then(number).map_or(vec![UNDATED.into()], |day| LEVELS.map(|level| term(day, level)).into())
}

fn number(date: &str) -> Option<u32> {
    let date: Date = date.parse().ok()?;
    Some(u32::try_from(date.year()).ok()? * 10_000 + date.month() as u32 * 100 + date.day() as u32)
}

fn term(day: u32, level: u32) -> String {
    format!("d{}", &format!("{day:08}")[..8 - level as usize])
}

fn cover(wanted: &RangeInclusive<u32>, within: RangeInclusive<u32>, levels: &[u32], terms: &mut Vec<String>) {
    let [level, finer @ ..] = levels else { return };
    let size = 10_u32.pow(*level);
    for first in within.step_by(size as usize).filter(|first| first / 100 % 100 <= 12 && first % 100 <= 31) {
        let last = first + size - 1;
        if wanted.contains(&first) && wanted.contains(&last) {
            terms.push(term(first, *level));
        } else if first <= *wanted.end() && last >= *wanted.start() {
            cover(wanted, first..=last, finer, terms);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_has_the_terms_of_its_own_days_and_no_others() {
        let days = [
            "0999-05-05",
            "1999-12-31",
            "2000-01-01",
            "2018-01-22",
            "2018-01-23",
            "2018-02-01",
            "2031-10-30",
        ];
        let ends = || days.map(Some).into_iter().chain([None]);
        for (since, until) in ends().flat_map(|since| ends().map(move |until| (since, until))) {
            let query =
                Query { since: since.map(Into::into), until: until.map(Into::into), ..Query::default() };
            let Ok(Some(wanted)) = Days::of(&query) else {
                assert!(since.zip(until).map_or(since == until, |(since, until)| since > until));
                continue;
            };
            let is_found = |day| terms_of(day).iter().any(|term| wanted.terms().contains(term));
            for day in days {
                assert_eq!(is_found(Some(day)), (since.unwrap_or("0")..=until.unwrap_or("9")).contains(&day));
            }
            assert!(!is_found(None) && wanted.terms().len() < 170);
        }
    }
}
