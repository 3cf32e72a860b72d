//! What speaks for and against two reports being of one incident, and how much.

use super::{Profile, Timing};
use crate::report::{Term, is_rare, shared};

/// A kind of evidence, with its log odds.
pub struct Clue {
    pub name: &'static str,
    pub weight: f32,
    /// How much of it two reports have.
    pub amount: f32,
}

trait Amount {
    fn amount(self) -> f32;
}

impl Amount for bool {
    fn amount(self) -> f32 {
        self.into()
    }
}

impl Amount for usize {
    /// Each further one says less.
    fn amount(self) -> f32 {
        (self as f32).ln_1p()
    }
}

impl Amount for f32 {
    fn amount(self) -> f32 {
        self
    }
}

fn clue(name: &'static str, weight: f32, amount: impl Amount) -> Clue {
    Clue { name, weight, amount: amount.amount() }
}

/// Reports of one incident are often given different types from one of these.
const KIN: [&[&str]; 5] = [
    &["storm", "floods", "land_slide", "climate_change"],
    &["terrorist_attack", "riots", "crime", "kidnapping"],
    &["fire", "other_accident"],
    &["transport_hazards", "other_accident"],
    &["earthquake", "volcano", "land_slide"],
];

impl Profile {
    /// The weights are those of the logistic regression in tests/labels/fit.py.
    pub(super) fn clues(&self, other: &Self, timing: Timing) -> impl Iterator<Item = Clue> {
        let are_dated = self.time.are_dated(&other.time);
        let (weather, title) = (self.is_same_weather(other), self.shares_title(other));
        let is_one_weather = weather == Some(true);
        let is_widespread = self.time.is_lasting() && other.time.is_lasting();

        let (localities, names) = self.shared_rare_names(other);
        let is_also_others = |word: &&Term| other.words.binary_search(word).is_ok();
        let rare_words = self.words.iter().filter(is_also_others).filter(|&&word| is_rare(word)).count();
        let shares_a_name = localities + names > 0
            || self.mentions(&other.localities).max(other.mentions(&self.localities)) > 0;
        // A storm's reports follow it from place to place, and those of a city's rains go street by street.
        let unshared = |count: usize| if is_one_weather { 0 } else { count };
        let own_localities = self.own_localities(other).min(other.own_localities(self));
        let own_names = self.lacks(&other.rare_names).min(other.lacks(&self.rare_names));
        let places_agree = self.place_is_in(other) || other.place_is_in(self);
        let shares_venue = self.venues & other.venues != 0;
        let venues_differ = self.venues.min(other.venues) > 0 && !shares_venue;
        // A brief has few words to share, and so is judged by whether it adds a name.
        let is_brief = timing == Timing::SameDay && self.kind == other.kind && own_names == 0 && places_agree;
        let recurs = |it: &Self| ["earthquake", "climate_change"].contains(&&*it.kind);

        let [lower, higher] = if self.dead < other.dead { [self, other] } else { [other, self] };
        let (low, high) = lower.dead.zip(higher.dead).unwrap_or_default();
        let [low, high] = [low, high].map(|dead| (dead as usize).amount());
        // A toll rises, and a follow-up may tell of only some of the dead.
        let may_differ = timing == Timing::Later
            || is_widespread
            || lower.time.written.is_some_and(|it| Some(it) < higher.time.written);

        [
            clue("any two reports", -2.8, true),
            clue("reprint", 3.0, self.is_copy_of(other)),
            clue("brief", 1.5, is_brief && !venues_differ),
            clue("other type", -3.0, !self.is_kin_of(other)),
            // Names and words.
            clue("shared small places", 3.2, localities),
            clue("shared rare names", 1.3, names),
            clue("shared rare words", 0.8, rare_words.saturating_sub(localities + names)),
            clue("places agree", 0.5, places_agree),
            clue("shared kind of building", 1.4, shares_venue),
            clue("no shared name", -2.6, !shares_a_name && !is_one_weather),
            clue("unshared small places", -2.0, unshared(own_localities)),
            clue("unshared rare names", -0.9, unshared(own_names)),
            // Weather.
            clue("one storm or spell", 2.3, is_one_weather),
            clue("one storm or spell, dated", 1.2, is_one_weather && are_dated),
            clue("two spells", -4.0, weather == Some(false) && title.is_none()),
            clue("one title", 1.0, title == Some(true)),
            clue("two titles", -3.0, title == Some(false)),
            // Time. Few reports are of the same days, while an undated one could be of any year.
            clue("dated", 2.0, are_dated),
            clue("lasting, dated", 1.6, is_widespread && are_dated),
            clue("same day", 0.4, timing == Timing::SameDay),
            clue("near, with no year", 1.4, timing >= Timing::Near && !are_dated),
            clue("same weekday", 1.2, self.time.shares_weekday(&other.time) && !are_dated),
            clue("other day", -1.5, timing == Timing::Doubtful),
            clue("other hour", -1.8, self.time.hours_differ(&other.time)),
            clue("crash", -0.7, !are_dated && [self, other].iter().any(|it| it.kind == "transport_hazards")),
            clue("recurring", -1.5, !are_dated && timing < Timing::Near && (recurs(self) || recurs(other))),
            // Tolls. The higher they are, the fewer incidents have them.
            clue("lower toll", 0.6, low),
            clue("equal tolls", 0.2, if lower.dead == higher.dead { low } else { 0.0 }),
            clue("ratio of tolls", -0.5, if may_differ { 0.0 } else { high - low }),
        ]
        .into_iter()
    }

    /// `None` unless both tell of a named storm, or of dated rain in one city.
    fn is_same_weather(&self, other: &Self) -> Option<bool> {
        let is_in_city_of =
            |a: &Self, b: &Self| [&a.city, &a.places].iter().any(|it| shared(it, &b.city) > 0);
        let share_city = is_in_city_of(self, other) || is_in_city_of(other, self);
        (self.is_weather() && other.is_weather()).then_some(())?;
        self.shares_title(other).or(self.time.are_in_one_spell(&other.time).filter(|_| share_city))
    }

    /// A landslide that hurts nobody is reported as one more effect of the rain.
    fn is_weather(&self) -> bool {
        let is_harmless = self.dead.max(self.injured).unwrap_or(0) == 0;
        ["storm", "floods"].contains(&&*self.kind) || self.kind == "land_slide" && is_harmless
    }

    /// `None` unless both name their storm or volcano.
    fn shares_title(&self, other: &Self) -> Option<bool> {
        (!self.titles.is_empty() && !other.titles.is_empty()).then(|| shared(&self.titles, &other.titles) > 0)
    }

    /// How many that both have are of places, and how many are not.
    fn shared_rare_names(&self, other: &Self) -> (usize, usize) {
        let is_locality =
            |name: &&Term| [self, other].iter().any(|it| it.localities.binary_search(name).is_ok());
        let names = self.rare_names.iter().filter(|name| other.rare_names.binary_search(name).is_ok());
        let localities = names.clone().filter(is_locality).count();
        (localities, names.count() - localities)
    }

    /// How many small places it gives that the other does not mention.
    fn own_localities(&self, other: &Self) -> usize {
        let small = self.localities.iter().filter(|name| self.rare_names.binary_search(name).is_ok());
        small.filter(|name| other.mentioned.binary_search(name).is_err()).count()
    }

    fn lacks(&self, terms: &[Term]) -> usize {
        terms.len() - self.mentions(terms)
    }

    fn place_is_in(&self, other: &Self) -> bool {
        !self.places.is_empty() && other.lacks(&self.places) == 0
    }

    fn is_kin_of(&self, other: &Self) -> bool {
        self.kind == other.kind
            || KIN.iter().any(|kin| kin.contains(&&*self.kind) && kin.contains(&&*other.kind))
    }
}
