//! Whether two reports tell of one incident. The answer depends on those two alone.

mod rank;
mod time;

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

/// What one storm's name, or one city's rains, say in place of the reports' places and types.
const SAME_WEATHER: f32 = 6.0;

/// A report is found by this many of its weightiest words, besides its place and its toll.
const MOST_KEYS: usize = 16;

/// Each report is taken to have a word of this weight that no other has, since two short ones agree by chance.
const UNSHARED_WEIGHT: f32 = 30.0;

/// An incident with this many dead has many reports, and some tell of only a few of them.
const MAJOR_TOLL: u64 = 20;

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
        let score = self.wording(other)
            + self.time.evidence(&other.time, timing)
            + self.toll(other, timing)
            + match self.is_same_weather(other) {
                true => SAME_WEATHER,
                false => self.place(other, timing) + self.kind(other, timing),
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

    fn wording(&self, other: &Self) -> f32 {
        let cosine = product(&self.weighted, &other.weighted) / (self.length * other.length);
        let is_locality =
            |name: &&Term| [self, other].iter().any(|it| it.localities.binary_search(name).is_ok());
        let names = self.rare_names.iter().filter(|name| other.rare_names.binary_search(name).is_ok());
        let localities = names.clone().filter(is_locality).count();
        9.7 * cosine.sqrt()
            + 3.0 * (localities as f32).ln_1p()
            + 1.4 * ((names.count() - localities) as f32).ln_1p()
            + self.shares_title(other).map_or(0.0, |is_shared| if is_shared { 2.0 } else { -4.0 })
    }

    fn place(&self, other: &Self, timing: Timing) -> f32 {
        let is_borne_out = |a: &Self, b: &Self| !a.places.is_empty() && b.lacks(&a.places) == 0;
        let places_agree = is_borne_out(self, other) || is_borne_out(other, self);
        let places_differ = self.lacks(&other.places).min(other.lacks(&self.places)) > 0;
        let places_clash =
            places_differ && self.mentions(&other.places).max(other.mentions(&self.places)) == 0;
        // A flood is reported street by street, so its reports have little else in common.
        let is_widespread = self.time.is_lasting() && other.time.is_lasting();
        let is_one_spell = is_widespread && timing >= Timing::Near;
        let venues_differ = self.venues.min(other.venues) > 0 && self.venues & other.venues == 0;
        // A brief has few words to share, and so is judged by whether it adds a name.
        let adds_no_name = self.lacks(&other.rare_names).min(other.lacks(&self.rare_names)) == 0;
        when(places_agree, 0.7)
            + when(places_agree && adds_no_name && !venues_differ && timing == Timing::SameDay, 2.0)
            + when(places_differ, -0.6)
            + when(places_clash, -1.0)
            + when(is_one_spell && (places_agree || shared(&self.places, &other.places) > 0), 2.0)
            + when(is_widespread && places_agree && self.time.are_in_one_spell(&other.time), 1.5)
            + when(venues_differ && !is_widespread, -1.5)
    }

    fn kind(&self, other: &Self, timing: Timing) -> f32 {
        let is_kin = KIN.iter().any(|kin| kin.contains(&&*self.kind) && kin.contains(&&*other.kind));
        // These happen again and again in the same places, and are told of in the same words.
        let recurs = |it: &Self| match &*it.kind {
            "transport_hazards" => true,
            "earthquake" | "climate_change" => timing < Timing::Near,
            _ => false,
        };
        when(self.kind != other.kind, if is_kin { -1.3 } else { -2.5 })
            + when(recurs(self) || recurs(other), if timing == Timing::SameWeekday { -1.6 } else { -2.1 })
    }

    fn toll(&self, other: &Self, timing: Timing) -> f32 {
        // The higher a toll, the less often it is the same by chance.
        let same =
            |one: Option<u64>, two| one.filter(|_| one == two).map_or(0.0, |it| 0.7 * (it as f32).ln_1p());
        let [lower, higher] = if self.dead < other.dead { [self, other] } else { [other, self] };
        let is_far = |(low, high): (u64, u64)| high - low > 1 + low / 2 && high < MAJOR_TOLL;
        let may_have_risen = timing == Timing::Later
            || self.time.is_lasting()
            || other.time.is_lasting()
            || lower.time.written.is_some_and(|it| Some(it) < higher.time.written);
        same(self.dead, other.dead)
            + same(self.injured, other.injured)
            + when(higher.dead >= Some(MAJOR_TOLL) && self.kind == other.kind, 0.6)
            + when(lower.dead.zip(higher.dead).is_some_and(is_far) && !may_have_risen, -1.0)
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
