//! Whether two reports tell of one incident. The answer depends on those two alone.

mod evidence;
mod rank;
mod time;

use std::cmp::Reverse;

use xxhash_rust::xxh3::xxh3_64;

pub use self::evidence::Clue;
pub(crate) use self::rank::Rank;
use self::time::Time;
pub(crate) use self::time::Timing;
use crate::report::{Term, name_terms, shared, sorted};
use crate::{Aliases, Report};

/// Evidence is in log-odds. This much joins two reports, and this much is worth a mention.
const SURE: f32 = 1.0;
const POSSIBLE: f32 = -1.0;

/// A report is found by this many of its weightiest words, besides its place and its toll.
const MOST_KEYS: usize = 16;

/// A toll this high is worth looking up.
const TELLING_TOLL: u64 = 3;

/// What linking looks at in a report.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub digest: u64,
    /// Of the sentence that names it.
    sentence: u64,
    pub time: Time,
    pub rank: Rank,
    /// The terms by which reports that may be linked to it are found.
    pub keys: Vec<Term>,
    kind: String,
    dead: Option<u64>,
    injured: Option<u64>,
    places: Vec<Term>,
    localities: Vec<Term>,
    rare_names: Vec<Term>,
    titles: Vec<Term>,
    city: Vec<Term>,
    words: Vec<Term>,
    /// Its words, and the places round its own.
    mentioned: Vec<Term>,
    venues: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub score: f32,
    pub is_sure: bool,
    /// Whether one is the other reprinted, whole or cut.
    pub is_copy: bool,
}

impl Profile {
    pub fn of(report: &Report, aliases: &Aliases) -> Self {
        let (wording, time) = (&report.wording, Time::of(report));
        let place = report.place.as_ref().map_or("", |place| &place.text);
        let places = name_terms(&aliases.replace(place));
        let renamed = |terms: &[Term]| sorted(terms.iter().flat_map(|&term| aliases.terms_for(term)));
        let words = sorted([renamed(&wording.words), places.clone()].concat());
        let round = sorted(aliases.within(place).iter().flat_map(|name| name_terms(name)));
        let weighted = wording
            .weighted
            .iter()
            .flat_map(|&(term, weight)| aliases.terms_for(term).into_iter().map(move |term| (term, weight)));
        let mut weighted = Vec::from_iter(weighted);
        weighted.sort_unstable_by_key(|&(term, weight)| (Reverse(weight), term));
        let toll = report.toll.dead.filter(|&dead| dead >= TELLING_TOLL).map(|dead| dead as Term);
        let city = renamed(wording.city.as_slice());
        let keys = weighted.iter().take(MOST_KEYS).map(|it| it.0).chain(toll).chain(city.iter().copied());
        let keys = sorted(keys.chain(places.iter().take(MOST_KEYS).chain(&round).copied()));
        Self {
            digest: report.digest,
            sentence: xxh3_64(report.trigger.sentence.as_bytes()),
            rank: Rank::of(report, &time),
            kind: report.kind().into(),
            dead: report.toll.dead,
            injured: report.toll.injured,
            localities: renamed(&wording.localities),
            rare_names: renamed(&wording.rare_names),
            titles: if time.is_lasting() { renamed(&wording.titles) } else { Vec::new() },
            mentioned: sorted(words.iter().chain(&round).copied()),
            venues: wording.venues,
            time,
            keys,
            city,
            places,
            words,
        }
    }

    /// How many of some terms it mentions.
    pub fn mentions(&self, terms: &[Term]) -> usize {
        terms.iter().filter(|term| self.mentioned.binary_search(term).is_ok()).count()
    }

    /// Whether one text gives the two as different incidents.
    pub fn is_told_from(&self, other: &Self) -> bool {
        self.digest == other.digest && self.sentence != other.sentence
    }

    /// `None` if the two cannot be of one incident.
    fn timing(&self, other: &Self) -> Option<Timing> {
        let (_, timing) = self.time.against(&other.time);
        (timing != Timing::Apart && !self.is_told_from(other)).then_some(timing)
    }

    pub fn link(&self, other: &Self) -> Option<Link> {
        let timing = self.timing(other)?;
        let score: f32 = self.clues(other, timing).map(|it| it.weight * it.amount).sum();
        let is_sure = score >= SURE && timing != Timing::Doubtful;
        (score >= POSSIBLE).then(|| Link { score, is_sure, is_copy: self.is_copy_of(other) })
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        let fewer = self.words.len().min(other.words.len());
        let is_same_text =
            self.words == other.words || fewer >= 12 && shared(&self.words, &other.words) * 100 >= fewer * 85;
        is_same_text && (self.dead, self.injured) == (other.dead, other.injured)
    }
}

/// Visits the documents' ids and the clues of each pair that shares a key and may be of one incident.
pub fn clues_of_pairs(reports: &[Report], mut visit: impl FnMut([&str; 2], &[Clue])) {
    let all = Vec::from_iter(reports.iter().map(|it| (&*it.source, Profile::of(it, &Aliases::default()))));
    for (index, (source, one)) in all.iter().enumerate() {
        for (earlier, other) in all[..index].iter().filter(|it| shared(&one.keys, &it.1.keys) > 0) {
            if let Some(timing) = one.timing(other) {
                visit([earlier, source], &Vec::from_iter(one.clues(other, timing)));
            }
        }
    }
}
