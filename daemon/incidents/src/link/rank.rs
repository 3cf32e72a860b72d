//! An order of reports in which those that may be linked stand close together.

use xxhash_rust::xxh3::xxh3_64;

use super::time::Time;
use crate::Report;

const UNDATED: i32 = i32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    day: i32,
    kind: u16,
    weekday: Option<i8>,
    /// Of the report's id, so that no two ranks are equal.
    hash: u64,
    /// How many days away a linked report may be.
    reach: u8,
}

impl Rank {
    pub(super) fn of(report: &Report, time: &Time) -> Self {
        let (day, reach) = time.period().unwrap_or((UNDATED, 0));
        let (kind, hash) = (xxh3_64(report.kind().as_bytes()) as u16, xxh3_64(report.id.as_bytes()));
        Self { day, kind, weekday: time.weekday, hash, reach: reach as u8 }
    }

    /// `None` if either has no date.
    pub fn is_near_in_time(self, other: Self) -> Option<bool> {
        let are_dated = self.day != UNDATED && other.day != UNDATED;
        are_dated.then(|| self.day.abs_diff(other.day) <= self.reach.min(other.reach).into())
    }
}
