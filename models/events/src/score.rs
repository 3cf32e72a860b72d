//! Precision, recall and F1 by the official RAMS rule: span and label must be exact, and each gold
//! item can be claimed once, so a duplicate is an error.

use std::collections::HashMap;
use std::hash::Hash;
use std::iter::Sum;
use std::ops::AddAssign;

use crate::Event;
use crate::corpus::LabelledEvent;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub correct: usize,
    pub predicted: usize,
    pub gold: usize,
}

impl Tally {
    /// A trigger needs its exact span and type.
    pub fn triggers(gold: &[LabelledEvent], predicted: &[Event]) -> Self {
        Self::compare(
            gold.iter().map(|event| (&event.event_type, event.trigger)),
            predicted.iter().map(|event| (&event.event_type, event.trigger.span())),
        )
    }

    /// An argument needs its exact span and role, on an event with the right trigger and type.
    /// Every gold argument counts, however far it is from its trigger.
    pub fn arguments(gold: &[LabelledEvent], predicted: &[Event]) -> Self {
        let unlabelled = |event: &&Event| {
            gold.iter().any(|gold| gold.arguments.is_none() && gold.trigger == event.trigger.span())
        };
        Self::compare(
            gold.iter().flat_map(|event| {
                let arguments = event.arguments.iter().flatten();
                arguments.map(|argument| (&event.event_type, event.trigger, &argument.role, argument.span))
            }),
            predicted.iter().filter(|event| !unlabelled(event)).flat_map(|event| {
                let (event_type, trigger) = (&event.event_type, event.trigger.span());
                event.arguments.iter().map(move |it| (event_type, trigger, &it.role, it.mention.span()))
            }),
        )
    }

    pub fn compare<T: Hash + Eq>(
        gold: impl IntoIterator<Item = T>,
        predicted: impl IntoIterator<Item = T>,
    ) -> Self {
        let mut tally = Self::default();
        let mut unclaimed = HashMap::<T, usize>::new();
        for item in gold {
            tally.gold += 1;
            *unclaimed.entry(item).or_default() += 1;
        }
        for item in predicted {
            tally.predicted += 1;
            if let Some(left) = unclaimed.get_mut(&item).filter(|left| **left > 0) {
                *left -= 1;
                tally.correct += 1;
            }
        }
        tally
    }

    /// In per cent, as are recall and F1.
    pub fn precision(self) -> f64 {
        percent(self.correct, self.predicted)
    }

    pub fn recall(self) -> f64 {
        percent(self.correct, self.gold)
    }

    pub fn f1(self) -> f64 {
        percent(2 * self.correct, self.predicted + self.gold)
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.correct += other.correct;
        self.predicted += other.predicted;
        self.gold += other.gold;
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        let mut total = Self::default();
        tallies.for_each(|tally| total += tally);
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::LabelledArgument;
    use crate::{Argument, CharSpan, Mention};

    fn gold(arguments: &[(&str, usize, usize)]) -> [LabelledEvent; 1] {
        let argument =
            |&(role, start, end): &(&str, _, _)| LabelledArgument::new(role, CharSpan::new(start, end));
        [LabelledEvent::new("die", CharSpan::new(0, 4), Some(arguments.iter().map(argument).collect()))]
    }

    fn predicted(event_type: &str, arguments: &[(&str, usize, usize)]) -> [Event; 1] {
        let mention = |start, end| Mention { text: String::new(), start, end };
        let argument = |&(role, start, end): &(&str, _, _)| Argument {
            role: role.into(),
            mention: mention(start, end),
            score: 1.0,
            refers_to: None,
        };
        let arguments = arguments.iter().map(argument).collect();
        [Event {
            event_type: event_type.into(),
            score: 1.0,
            trigger: mention(0, 4),
            modality: None,
            date: None,
            incident: None,
            corrected: false,
            arguments,
        }]
    }

    #[test]
    fn duplicates_partial_spans_and_wrong_roles_are_errors() {
        let gold = gold(&[("victim", 5, 9), ("place", 900, 905)]);
        let predicted =
            predicted("die", &[("victim", 5, 9), ("victim", 5, 9), ("victim", 5, 8), ("place", 5, 9)]);
        let tally = Tally::arguments(&gold, &predicted);
        assert_eq!(tally, Tally { correct: 1, predicted: 4, gold: 2 });
        assert_eq!((tally.precision(), tally.recall(), tally.f1().round()), (25.0, 50.0, 33.0));
    }

    #[test]
    fn a_wrong_type_loses_the_trigger_and_its_arguments() {
        let (gold, predicted) = (gold(&[("victim", 5, 9)]), predicted("injure", &[("victim", 5, 9)]));
        assert_eq!(Tally::triggers(&gold, &predicted), Tally { correct: 0, predicted: 1, gold: 1 });
        assert_eq!(Tally::arguments(&gold, &predicted).correct, 0);
    }
}
