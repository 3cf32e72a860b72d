//! The evidence for two reports that both have a date. Few others are of the same days, so these need far less
//! wording in common, and their small places decide. The weights are log-odds from a logistic regression on
//! tests/labels, made stricter about places, since a wrong link hides an incident.

use super::{Profile, SURE, Timing, weighed, when};
use crate::report::{Term, is_rare};

impl Profile {
    pub(super) fn dated_evidence(&self, other: &Self, timing: Timing) -> f32 {
        let (localities, names) = self.shared_rare_names(other);
        let is_also_others = |word: &&Term| other.words.binary_search(word).is_ok();
        let rare_words = self.words.iter().filter(is_also_others).filter(|&&word| is_rare(word)).count();
        let shares_a_name = localities + names > 0
            || self.mentions(&other.localities).max(other.mentions(&self.localities)) > 0;
        let own_localities = self.own_localities(other).min(other.own_localities(self));
        let is_widespread = self.is_widespread_like(other);
        let is_same_brief = timing == Timing::SameDay && self.kind == other.kind && self.is_brief_of(other);
        SURE - 2.4
            + 0.7 * self.cosine(other).sqrt()
            + 2.5 * weighed(localities)
            + 0.4 * weighed(names)
            + 0.8 * weighed(rare_words.saturating_sub(localities + names))
            + when(is_same_brief, 3.1)
            + match self.is_same_weather(other) {
                true => 3.1,
                false => when(!shares_a_name, -2.0) - 3.5 * weighed(own_localities),
            }
            + when(self.shares_title(other) == Some(false), -4.0)
            + when(timing == Timing::SameDay, 0.3)
            + when(timing == Timing::Doubtful, -0.9)
            + self.time.clock_evidence(&other.time).min(0.0)
            + when(self.venues & other.venues != 0, 0.6)
            + when(self.venues_differ(other) && !is_widespread, -0.7)
            + when(self.kind != other.kind && !self.is_kin_of(other), -1.2)
            + when(is_widespread, 0.6)
            + self.dated_toll(other, timing)
    }

    /// How many small places it gives that the other does not mention.
    fn own_localities(&self, other: &Self) -> usize {
        let small = self.localities.iter().filter(|name| self.rare_names.binary_search(name).is_ok());
        small.filter(|name| other.mentioned.binary_search(name).is_err()).count()
    }

    fn dated_toll(&self, other: &Self, timing: Timing) -> f32 {
        let [lower, higher] = self.by_toll(other);
        let Some((low, high)) = lower.dead.zip(higher.dead) else { return 0.0 };
        let [low_size, high_size] = [low, high].map(|dead| (dead as f32).ln_1p());
        // A toll rises, and a follow-up may tell of only some of the dead.
        let may_differ = timing == Timing::Later
            || self.is_widespread_like(other)
            || lower.time.written.is_some_and(|it| Some(it) < higher.time.written);
        when(low == high, 0.5 * low_size) + 0.2 * low_size + when(!may_differ, -1.2 * (high_size - low_size))
    }
}
