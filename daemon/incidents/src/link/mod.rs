//! Whether two reports tell of one incident. The answer depends on those two alone.

mod dated;
mod rank;
mod time;
mod undated;

use std::cmp::Reverse;

use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::rank::Rank;
use self::time::Time;
pub(crate) use self::time::Timing;
use crate::report::{Term, name_terms, shared, sorted};
use crate::{Aliases, Report};

/// Evidence is in log-odds. This much joins two reports, and this much is worth a mention.
const SURE: f32 = 10.5;
const POSSIBLE: f32 = 8.5;

/// A report is found by this many of its weightiest words, besides its place and its toll.
const MOST_KEYS: usize = 16;

/// Each report is taken to have a word of this weight that no other has, since two short ones agree by chance.
const UNSHARED_WEIGHT: f32 = 30.0;

/// A toll this high is worth looking up.
const TELLING_TOLL: u64 = 3;

/// Reports of one incident are often given different types from one of these.
const KIN: [&[&str]; 5] = [
    &["storm", "floods", "land_slide", "climate_change"],
    &["terrorist_attack", "riots", "crime", "kidnapping"],
    &["fire", "other_accident"],
    &["transport_hazards", "other_accident"],
    &["earthquake", "volcano", "land_slide"],
];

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
    weighted: Vec<(Term, u8)>,
    /// The length of those weights as a vector.
    length: f32,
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

fn when(condition: bool, evidence: f32) -> f32 {
    if condition { evidence } else { 0.0 }
}

/// Each further one says less.
fn weighed(count: usize) -> f32 {
    (count as f32).ln_1p()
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
        weighted.sort_by_key(|it| it.0);
        weighted.dedup_by_key(|it| it.0);
        Self {
            digest: report.digest,
            sentence: xxh3_64(report.trigger.sentence.as_bytes()),
            rank: Rank::of(report, &time),
            kind: report.kind().into(),
            dead: report.toll.dead,
            injured: report.toll.injured,
            length: (product(&weighted, &weighted) + UNSHARED_WEIGHT.powi(2)).sqrt(),
            localities: renamed(&wording.localities),
            rare_names: renamed(&wording.rare_names),
            titles: if time.is_lasting() { renamed(&wording.titles) } else { Vec::new() },
            mentioned: sorted(words.iter().chain(&round).copied()),
            venues: wording.venues,
            time,
            keys,
            city,
            weighted,
            places,
            words,
        }
    }

    /// How many of some terms it mentions.
    pub fn mentions(&self, terms: &[Term]) -> usize {
        terms.iter().filter(|term| self.mentioned.binary_search(term).is_ok()).count()
    }

    fn lacks(&self, terms: &[Term]) -> usize {
        terms.len() - self.mentions(terms)
    }

    /// Whether one text gives the two as different incidents.
    pub fn is_told_from(&self, other: &Self) -> bool {
        self.digest == other.digest && self.sentence != other.sentence
    }

    pub fn link(&self, other: &Self) -> Option<Link> {
        let (_, timing) = self.time.against(&other.time);
        if timing == Timing::Apart || self.is_told_from(other) {
            return None;
        }
        let score = match self.time.are_dated(&other.time) {
            true => self.dated_evidence(other, timing),
            false => self.undated_evidence(other, timing),
        };
        let is_sure = score >= SURE && timing != Timing::Doubtful;
        (score >= POSSIBLE).then(|| Link { score, is_sure, is_copy: self.is_copy_of(other) })
    }

    /// A storm's reports follow it from place to place, and those of a city's rains go street by street.
    fn is_same_weather(&self, other: &Self) -> bool {
        let is_weather = |it: &Self| ["storm", "floods"].contains(&&*it.kind);
        let is_in_city_of =
            |a: &Self, b: &Self| [&a.city, &a.places].iter().any(|it| shared(it, &b.city) > 0);
        let share_city = is_in_city_of(self, other) || is_in_city_of(other, self);
        is_weather(self)
            && is_weather(other)
            && self.shares_title(other).unwrap_or(share_city && self.time.are_in_one_spell(&other.time))
    }

    /// `None` unless both name their storm or volcano.
    fn shares_title(&self, other: &Self) -> Option<bool> {
        (!self.titles.is_empty() && !other.titles.is_empty()).then(|| shared(&self.titles, &other.titles) > 0)
    }

    fn cosine(&self, other: &Self) -> f32 {
        product(&self.weighted, &other.weighted) / (self.length * other.length)
    }

    /// How many that both have are of places, and how many are not.
    fn shared_rare_names(&self, other: &Self) -> (usize, usize) {
        let is_locality =
            |name: &&Term| [self, other].iter().any(|it| it.localities.binary_search(name).is_ok());
        let names = self.rare_names.iter().filter(|name| other.rare_names.binary_search(name).is_ok());
        let localities = names.clone().filter(is_locality).count();
        (localities, names.count() - localities)
    }

    fn places_agree(&self, other: &Self) -> bool {
        let is_borne_out = |a: &Self, b: &Self| !a.places.is_empty() && b.lacks(&a.places) == 0;
        is_borne_out(self, other) || is_borne_out(other, self)
    }

    /// A brief has few words to share, and so is judged by whether it adds a name.
    fn is_brief_of(&self, other: &Self) -> bool {
        let adds_no_name = self.lacks(&other.rare_names).min(other.lacks(&self.rare_names)) == 0;
        adds_no_name && self.places_agree(other) && !self.venues_differ(other)
    }

    fn venues_differ(&self, other: &Self) -> bool {
        self.venues.min(other.venues) > 0 && self.venues & other.venues == 0
    }

    /// A flood is reported street by street, so its reports have little else in common.
    fn is_widespread_like(&self, other: &Self) -> bool {
        self.time.is_lasting() && other.time.is_lasting()
    }

    fn is_kin_of(&self, other: &Self) -> bool {
        KIN.iter().any(|kin| kin.contains(&&*self.kind) && kin.contains(&&*other.kind))
    }

    /// The one with fewer dead first.
    fn by_toll<'a>(&'a self, other: &'a Self) -> [&'a Self; 2] {
        if self.dead < other.dead { [self, other] } else { [other, self] }
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        let fewer = self.words.len().min(other.words.len());
        let is_same_text =
            self.words == other.words || fewer >= 12 && shared(&self.words, &other.words) * 100 >= fewer * 85;
        is_same_text && (self.dead, self.injured) == (other.dead, other.injured)
    }
}

/// The dot product of two sorted sets of weights.
fn product(one: &[(Term, u8)], other: &[(Term, u8)]) -> f32 {
    let (mut left, mut right, mut sum) = (0, 0, 0);
    while let (Some(a), Some(b)) = (one.get(left), other.get(right)) {
        sum += u32::from(a.0 == b.0) * u32::from(a.1) * u32::from(b.1);
        left += usize::from(a.0 <= b.0);
        right += usize::from(a.0 >= b.0);
    }
    sum as f32
}
