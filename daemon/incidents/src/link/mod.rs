//! Whether two reports tell of one incident. The answer depends on those two alone.

mod time;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use self::time::Time;
pub(crate) use self::time::Timing;
use crate::report::{Term, is_broad, name_terms, shared, sorted};
use crate::{Aliases, Report};

/// Evidence is in log-odds. This much joins two reports, and this much is worth a mention.
const SURE: f32 = 4.6;
const POSSIBLE: f32 = 3.0;

/// A toll this high is seldom the same by chance.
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
    /// The terms by which reports that may be linked to it are found.
    pub keys: Vec<Term>,
    kind: String,
    dead: Option<u64>,
    injured: Option<u64>,
    places: Vec<Term>,
    /// Without those that many incidents share.
    names: Vec<Term>,
    leading: Vec<Term>,
    leading_names: Vec<Term>,
    words: Vec<Term>,
    /// All of the above, and the places round its own.
    mentioned: Vec<Term>,
    venues: u16,
    weekdays: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub score: f32,
    pub is_sure: bool,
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
        let [names, words] =
            [&wording.names, &wording.words].map(|it| sorted([renamed(it), places.clone()].concat()));
        let round = sorted(aliases.within(place).iter().flat_map(|name| name_terms(name)));
        let toll = report.toll.dead.filter(|&dead| dead >= TELLING_TOLL).map(|dead| dead as Term);
        // A place with a weekday, or with a week of the year, narrows things as a second name would.
        let weeks = time.week_of_year().into_iter().flat_map(|week| [7 + week, 8 + week]);
        let times = Vec::from_iter(weeks.chain(time.weekday.map(i32::from)));
        let timed = |place: &Term| {
            Vec::from_iter(times.iter().map(|&it| xxh3_64_with_seed(&place.to_le_bytes(), it as u64) as Term))
        };
        let leading = renamed(&wording.leading);
        Self {
            digest: report.digest,
            sentence: xxh3_64(report.trigger.sentence.as_bytes()),
            kind: report.kind().into(),
            dead: report.toll.dead,
            injured: report.toll.injured,
            keys: sorted(
                names.iter().chain(&round).copied().chain(toll).chain(places.iter().take(4).flat_map(timed)),
            ),
            mentioned: sorted(words.iter().chain(&names).chain(&round).copied()),
            leading_names: leading.iter().copied().filter(|term| names.contains(term)).collect(),
            names: names.into_iter().filter(|&term| !is_broad(term)).collect(),
            venues: wording.venues,
            weekdays: wording.weekdays,
            time,
            places,
            leading,
            words,
        }
    }

    /// How many of some terms it mentions.
    pub fn mentions(&self, terms: &[Term]) -> usize {
        shared(&self.mentioned, terms)
    }

    fn lacks(&self, terms: &[Term]) -> usize {
        terms.len() - self.mentions(terms)
    }

    /// Whether one text gives the two as different incidents.
    pub fn is_told_from(&self, other: &Self) -> bool {
        self.digest == other.digest && self.sentence != other.sentence
    }

    /// Whether two reports that share so many keys are worth comparing. No other pair is ever linked.
    pub fn is_plausible(shared_keys: usize, fewer_keys: usize, are_dated: bool) -> bool {
        are_dated || shared_keys >= 2 && shared_keys * 12 >= fewer_keys
    }

    pub fn link(&self, other: &Self) -> Option<Link> {
        let (_, timing) = self.time.against(&other.time);
        if timing == Timing::Apart || self.is_told_from(other) {
            return None;
        }
        let score = self.wording(other) + self.time_and_place(other, timing) + self.kind_and_toll(other);
        (score >= POSSIBLE).then_some(Link { score, is_sure: score >= SURE && timing != Timing::Doubtful })
    }

    fn wording(&self, other: &Self) -> f32 {
        // A brief has few names to share, and so is judged by those that the other lacks.
        let (names, strange) =
            (shared(&self.names, &other.names), self.lacks(&other.names).min(other.lacks(&self.names)));
        let lead = |a: &Self, b: &Self| b.mentions(&a.leading) as f32 / (a.leading.len() as f32 + 1.0);
        let headlined =
            self.leading_names.iter().filter(|&&it| other.leading_names.contains(&it) && !is_broad(it));
        let leads_differ = self.lacks(&other.leading_names).min(other.lacks(&self.leading_names)) > 0;
        1.6 * (names as f32).ln_1p() - (strange as f32).ln_1p()
            + 4.0 * (lead(self, other) + lead(other, self))
            + 0.5 * headlined.take(2).count() as f32
            + when(leads_differ, -0.5)
    }

    fn time_and_place(&self, other: &Self, timing: Timing) -> f32 {
        let time = match timing {
            Timing::SameDay => 3.6,
            Timing::Near => 1.5,
            Timing::SameWeekday => 0.7,
            _ => 0.0,
        };
        let is_borne_out = |a: &Self, b: &Self| !a.places.is_empty() && b.lacks(&a.places) == 0;
        let places_agree = is_borne_out(self, other) || is_borne_out(other, self);
        let places_differ = self.lacks(&other.places).min(other.lacks(&self.places)) > 0;
        let places_clash =
            places_differ && self.mentions(&other.places).max(other.mentions(&self.places)) == 0;
        // A flood is reported street by street, so its reports have little else in common.
        let is_widespread = self.time.is_lasting() && other.time.is_lasting();
        let differ = |one: u16, two: u16| one.min(two) > 0 && one & two == 0 && !is_widespread;
        time + when(places_agree, 0.4)
            + when(places_differ, -1.0)
            + when(places_clash, -2.0)
            + when(is_widespread && places_agree && timing >= Timing::Near, 2.0)
            + when(differ(self.venues, other.venues), -2.5)
            + when(timing == Timing::Unknown && differ(self.weekdays, other.weekdays), -1.5)
    }

    fn kind_and_toll(&self, other: &Self) -> f32 {
        let is_kin = KIN.iter().any(|kin| kin.contains(&&*self.kind) && kin.contains(&&*other.kind));
        let kind = when(self.kind != other.kind, if is_kin { -1.2 } else { -3.0 });
        let is_telling = |one: Option<u64>, two| one == two && one >= Some(TELLING_TOLL);
        let [lower, higher] = if self.dead < other.dead { [self, other] } else { [other, self] };
        let is_far = lower.dead.zip(higher.dead).is_some_and(|(low, high)| high - low > 1 + low / 2);
        let may_have_risen = self.time.is_lasting()
            || other.time.is_lasting()
            || lower.time.written.is_some_and(|it| Some(it) < higher.time.written);
        kind + when(is_telling(self.dead, other.dead), 0.8)
            + when(is_telling(self.injured, other.injured), 0.8)
            + when(is_far && !may_have_risen, -1.0)
    }

    /// Whether one is the other reprinted, whole or cut.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let fewer = self.words.len().min(other.words.len());
        let is_same_text =
            self.words == other.words || fewer >= 12 && shared(&self.words, &other.words) * 100 >= fewer * 85;
        is_same_text && (self.dead, self.injured) == (other.dead, other.injured)
    }
}
