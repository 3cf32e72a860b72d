//! Whether two reports' times allow them to be of one incident.

use eventlens_facts::words::List;
use eventlens_facts::{Date, weekday_in};

use crate::Report;

const EPOCH: Date = Date::constant(1970, 1, 1);

/// Types that go on for days, with how many days may lie between two reports of one.
const LASTING: [(&str, i32); 6] = [
    ("floods", 10),
    ("storm", 10),
    ("fire.forest_fire", 10),
    ("climate_change", 14),
    ("volcano", 90),
    ("epidemic", 90),
];
/// A sudden incident is in the news for this many days.
const IN_THE_NEWS: i32 = 14;
/// Two reports this close are of one spell of news. For an incident that lasts, the second applies.
const NEAR: [i32; 2] = [2, 10];
/// Rain this many days apart is of one spell of weather.
const SPELL: u32 = 4;

eventlens_facts::lists! {
    EARLY = "early wee midnight";
    LATE = "late night midnight";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timing {
    Apart,
    /// They name different days, but a report may give the day on which its source spoke.
    Doubtful,
    /// One may be a follow-up: it is some days later, or it has a day of its own and names the other's too.
    Later,
    Unknown,
    SameWeekday,
    Near,
    SameDay,
}

#[derive(Clone, Copy, Debug)]
struct Day {
    number: i32,
    /// Whether it is the incident's, and not just the document's.
    is_own: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Time {
    /// Counted from 1970.
    day: Option<Day>,
    /// For reports that give no year.
    day_of_year: Option<Day>,
    pub weekday: Option<i8>,
    /// A bit for each that it names anywhere.
    weekdays: u16,
    clock: Option<u16>,
    /// Whether its time is just after midnight, and whether it is just before.
    by_midnight: (bool, bool),
    /// Whether its time has two days, as "the night of Friday and Saturday" has.
    is_overnight: bool,
    goes_on: bool,
    pub written: Option<Date>,
    lasts: Option<i32>,
}

impl Time {
    pub fn of(report: &Report) -> Self {
        let day =
            |date: Date, is_own| Day { number: (date.duration_since(EPOCH).as_hours() / 24) as i32, is_own };
        let in_leap_year = |(month, day), is_own| {
            Some(Day { number: Date::new(2000, month, day).ok()?.day_of_year().into(), is_own })
        };
        let month_and_day = |date: Date| (date.month(), date.day());
        let own = report.date.map(month_and_day).or(report.month_and_day);
        let other = report.written.map(month_and_day).or(report.wording.month_and_day);
        let words = report.time.iter().flat_map(|it| it.text.split(|c: char| !c.is_alphabetic()));
        let says = |list: &List| words.clone().any(|word| list.has(&word.to_lowercase()));
        Self {
            day: report
                .date
                .or(report.written)
                .or(report.wording.dateline)
                .map(|date| day(date, report.date.is_some())),
            day_of_year: own.or(other).and_then(|it| in_leap_year(it, own.is_some())),
            weekday: report.weekday,
            weekdays: report.wording.weekdays,
            clock: report.wording.clock,
            by_midnight: (says(&EARLY), says(&LATE)),
            is_overnight: says(&LATE) && words.clone().filter_map(weekday_in).count() > 1,
            goes_on: report.wording.goes_on,
            written: report.written,
            lasts: LASTING.iter().find(|it| it.0 == report.subtype || it.0 == report.kind()).map(|it| it.1),
        }
    }

    pub fn is_lasting(&self) -> bool {
        self.lasts.is_some()
    }

    /// The day that it is filed under, and how far from that a linked report's may be.
    pub fn period(&self) -> Option<(i32, i32)> {
        Some((self.day?.number, self.reach()))
    }

    pub fn are_dated(&self, other: &Self) -> bool {
        self.day.and(other.day).is_some()
    }

    /// Whether their dates are so close that the weather has not changed. `None` unless both have one.
    pub fn are_in_one_spell(&self, other: &Self) -> Option<bool> {
        self.day.zip(other.day).map(|(one, two)| one.number.abs_diff(two.number) <= SPELL)
    }

    pub fn shares_weekday(&self, other: &Self) -> bool {
        self.weekday.is_some() && self.weekday == other.weekday
    }

    /// Whether their times of day are over three hours apart.
    pub fn hours_differ(&self, other: &Self) -> bool {
        let are_far = |(a, b): (u16, u16)| a.abs_diff(b).min(24 * 60 - a.abs_diff(b)) > 3 * 60;
        self.clock.zip(other.clock).is_some_and(are_far) && !self.goes_on && !other.goes_on
    }

    /// Whether it names the other's weekday as well as its own, which is up to three days later. "Early on Tuesday"
    /// is as good as naming "Monday night", and so is "for a second day".
    fn recalls(&self, other: &Self) -> bool {
        let is_recalled = |(own, earlier): (i8, i8)| {
            let days = (own - earlier).rem_euclid(7);
            let is_one_night = days == 1 && (self.by_midnight.0 && other.by_midnight.1 || other.is_overnight);
            is_one_night || (1..=3).contains(&days) && (self.goes_on || self.weekdays & 1 << earlier != 0)
        };
        self.weekday.zip(other.weekday).is_some_and(is_recalled)
    }

    fn reach(&self) -> i32 {
        self.lasts.unwrap_or(0).max(IN_THE_NEWS)
    }

    /// The verdict, after a number that is higher the more the two reports say of their time.
    pub fn against(&self, other: &Self) -> (u8, Timing) {
        let is_sudden = !self.is_lasting() && !other.is_lasting();
        let weekdays = match self.weekday.zip(other.weekday).map(|(a, b)| a == b) {
            Some(true) => Timing::SameWeekday,
            Some(false) if is_sudden && (self.recalls(other) || other.recalls(self)) => Timing::Later,
            Some(false) if is_sudden => Timing::Doubtful,
            _ => Timing::Unknown,
        };
        let has_years = self.are_dated(other);
        let Some((one, two)) = self.day.zip(other.day).or(self.day_of_year.zip(other.day_of_year)) else {
            return (u8::from(weekdays != Timing::Unknown), weekdays);
        };
        let ahead = if has_years {
            two.number - one.number
        } else {
            (two.number - one.number + 183).rem_euclid(366) - 183
        };
        let (gap, are_own) = (ahead.abs(), one.is_own && two.is_own);
        // No report of a sudden incident is written before it.
        let foretells = one.is_own != two.is_own && if one.is_own { ahead < 0 } else { ahead > 0 };
        let timing = match weekdays {
            _ if gap > self.reach().min(other.reach()) => Timing::Apart,
            _ if is_sudden && are_own && gap > 6 => Timing::Apart,
            Timing::Later if gap <= 3 && !foretells => Timing::Later,
            _ if is_sudden && (are_own && gap > 0 || foretells) => Timing::Doubtful,
            Timing::Doubtful | Timing::Later => Timing::Doubtful,
            _ if are_own && gap == 0 => Timing::SameDay,
            _ if is_sudden && gap > 6 => Timing::Later,
            _ if gap <= NEAR[usize::from(!is_sudden)] => Timing::Near,
            Timing::Unknown if is_sudden && gap > 3 => Timing::Later,
            _ => weekdays,
        };
        (2 + u8::from(has_years) + 2 * u8::from(are_own), timing)
    }
}
