//! One time: the day, and the hour if another mention gives it.

use eventlens_events::{Document, FrameValue};
use eventlens_facts::{Date, day_of, lists};

use super::{Candidate, LIKELY, heaviest, value};
use crate::likeness::repeats;

/// Against any date, a mention that names a day gives one.
const ANY_DATE: Date = Date::constant(2020, 7, 1);

const LEAST_WEIGHT: f32 = 0.1;
const LONGEST: usize = 9;

lists! {
    HOUR = "*am *pm *a.m. *p.m. *a.m *p.m gmt utc o'clock hours hrs noon midday midnight dawn dusk morning afternoon evening night \
        बजे सुबह तड़के दोपहर शाम रात *টা *টে *টো *টায় ভোর* সকাল* দুপুর* বিকেল* বিকাল* সন্ধ্যা* রাত*";
}

pub(super) fn fuse(document: &Document, all: &[Candidate]) -> Option<FrameValue> {
    let names_day = |it: &&Candidate| day_of(&document.mention(it.words), document, Some(ANY_DATE)).is_some();
    let is_hour = |it: &&Candidate| it.terms.iter().any(|term| HOUR.has(term)) && !names_day(it);
    let likely = all.iter().filter(|it| it.weight >= LEAST_WEIGHT && it.terms.len() <= LONGEST);
    let best = heaviest(likely.clone().filter(|it| !is_hour(it))).or_else(|| heaviest(likely.clone()))?;
    // "Thursday morning" says all that "Thursday" does.
    let fuller = likely.clone().filter(|it| it.weight >= LIKELY && it.terms.len() > best.terms.len());
    let day = heaviest(fuller.filter(|it| repeats(&it.terms, &best.terms))).unwrap_or(best);
    let has_clock =
        day.terms.iter().any(|it| it.contains(char::is_numeric)) && day.terms.iter().any(|it| HOUR.has(it));
    let adds = |it: &&Candidate| !has_clock && !day.says_as_much_as(it);
    let hour = heaviest(likely.filter(is_hour).filter(adds));
    let mut chosen = Vec::from_iter([day].into_iter().chain(hour));
    chosen.sort_by_key(|it| it.words);
    value(document, &chosen, all)
}
