//! The evidence for two reports of which one has no date. It could be of any year, so they must have much in common.

use super::{Profile, Timing, weighed, when};
use crate::report::shared;

/// What one storm's name says in place of the reports' places and types.
const SAME_WEATHER: f32 = 6.0;

/// An incident with this many dead has many reports, and some tell of only a few of them.
const MAJOR_TOLL: u64 = 20;

impl Profile {
    pub(super) fn undated_evidence(&self, other: &Self, timing: Timing) -> f32 {
        self.wording(other)
            + self.time.evidence(&other.time, timing)
            + self.toll(other, timing)
            + match self.is_same_weather(other) {
                true => SAME_WEATHER,
                false => self.place(other, timing) + self.kind(other, timing),
            }
    }

    fn wording(&self, other: &Self) -> f32 {
        let (localities, names) = self.shared_rare_names(other);
        9.7 * self.cosine(other).sqrt()
            + 3.0 * weighed(localities)
            + 1.4 * weighed(names)
            + self.shares_title(other).map_or(0.0, |is_shared| if is_shared { 2.0 } else { -4.0 })
    }

    fn place(&self, other: &Self, timing: Timing) -> f32 {
        let places_agree = self.places_agree(other);
        let places_differ = self.lacks(&other.places).min(other.lacks(&self.places)) > 0;
        let places_clash =
            places_differ && self.mentions(&other.places).max(other.mentions(&self.places)) == 0;
        let is_widespread = self.is_widespread_like(other);
        let is_one_spell = is_widespread && timing >= Timing::Near;
        when(places_agree, 0.7)
            + when(timing == Timing::SameDay && self.is_brief_of(other), 2.0)
            + when(places_differ, -0.6)
            + when(places_clash, -1.0)
            + when(is_one_spell && (places_agree || shared(&self.places, &other.places) > 0), 2.0)
            + when(self.venues_differ(other) && !is_widespread, -1.5)
    }

    fn kind(&self, other: &Self, timing: Timing) -> f32 {
        // These happen again and again in the same places, and are told of in the same words.
        let recurs = |it: &Self| match &*it.kind {
            "transport_hazards" => true,
            "earthquake" | "climate_change" => timing < Timing::Near,
            _ => false,
        };
        when(self.kind != other.kind, if self.is_kin_of(other) { -1.3 } else { -2.5 })
            + when(recurs(self) || recurs(other), if timing == Timing::SameWeekday { -1.6 } else { -2.1 })
    }

    fn toll(&self, other: &Self, timing: Timing) -> f32 {
        // The higher a toll, the less often it is the same by chance.
        let same =
            |one: Option<u64>, two| one.filter(|_| one == two).map_or(0.0, |it| 0.7 * (it as f32).ln_1p());
        let [lower, higher] = self.by_toll(other);
        let is_far = |(low, high): (u64, u64)| high - low > 1 + low / 2 && high < MAJOR_TOLL;
        let may_have_risen = timing == Timing::Later || self.time.is_lasting() || other.time.is_lasting();
        same(self.dead, other.dead)
            + same(self.injured, other.injured)
            + when(higher.dead >= Some(MAJOR_TOLL) && self.kind == other.kind, 0.6)
            + when(lower.dead.zip(higher.dead).is_some_and(is_far) && !may_have_risen, -1.0)
    }
}
