//! The analyses of Uddin et al. (2024), on any system's arguments. There is no model runtime here.

mod errors;
mod html;
mod items;
pub mod origin;
pub mod predictions;
pub mod significance;
mod tables;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use eventlens_coreference::Chains;
use eventlens_events::corpus::LabelledDocument;
use eventlens_events::score::Tally;
use eventlens_events::{Document, Event};
use serde::Serialize;

pub use self::errors::{Errors, Example, Kind};
use self::items::{Item, Items};
use self::significance::{McNemar, WrongAnswers};
pub use self::tables::{Column, aligned, tabulate};

/// For each document of a corpus, what a system found.
pub type Found = [Vec<Event>];

/// What is analysed.
pub struct Inputs<'a> {
    pub documents: &'a [LabelledDocument],
    pub found: &'a Found,
    /// What another system found.
    pub against: Option<&'a Found>,
    /// Without these, the built-in resolver tells alternatives.
    pub chains: Option<&'a [Chains]>,
    /// The corpus in which roles and types are counted for their frequency.
    pub counted: &'a [LabelledDocument],
}

#[derive(Serialize)]
pub struct Analysis {
    /// What the result was made from.
    pub origin: serde_json::Value,
    pub measures: Vec<Score>,
    pub comparison: Option<Comparison>,
    pub distances: Vec<Score>,
    /// These two have the most frequent first.
    pub roles: Vec<Score>,
    pub types: Vec<Score>,
    /// Of the arguments whose span is right: the count by gold role, and then by predicted role.
    pub confusion: BTreeMap<String, BTreeMap<String, usize>>,
    pub errors: Vec<Errors>,
}

#[derive(Serialize)]
pub struct Score {
    pub name: String,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub correct: usize,
    pub predicted: usize,
    pub gold: usize,
    /// In per cent of the counted corpus's arguments or events.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frequency: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_f1: Option<f64>,
    /// In per cent of `other_f1`, as the paper gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<f64>,
}

#[derive(Serialize)]
pub struct Comparison {
    pub f1: f64,
    pub other_f1: f64,
    #[serde(flatten)]
    pub test: McNemar,
}

impl Score {
    pub fn new(name: &str, tally: Tally) -> Self {
        let (Tally { correct, predicted, gold }, name) = (tally, name.into());
        let (precision, recall, f1) = (tally.precision(), tally.recall(), tally.f1());
        Self {
            name,
            precision,
            recall,
            f1,
            correct,
            predicted,
            gold,
            frequency: None,
            other_f1: None,
            gain: None,
        }
    }

    fn against(self, other: Option<Tally>) -> Self {
        let other_f1 = other.map(Tally::f1);
        let gain = other_f1.filter(|&other| other > 0.0).map(|other| 100.0 * (self.f1 - other) / other);
        Self { other_f1, gain, ..self }
    }
}

/// Arguments by the official RAMS rule.
pub fn arguments(documents: &[LabelledDocument], found: &Found) -> Tally {
    documents.iter().zip(found).map(|(gold, found)| Tally::arguments(&gold.events, found)).sum()
}

/// As WikiEvents scores arguments: any mention in the gold one's chain is right.
pub fn coreferent_arguments(documents: &[LabelledDocument], found: &Found, chains: &[Chains]) -> Tally {
    let Items { gold, predicted } = Items::new(documents, found);
    let [gold, predicted] = [gold, predicted].map(|items| {
        items.into_iter().map(|it| Item { span: chains[it.event.document].first(it.span), ..it })
    });
    Tally::compare(gold, predicted)
}

impl Analysis {
    pub fn new(inputs: &Inputs, measures: &[(&str, Tally)], origin: serde_json::Value) -> Self {
        let Inputs { documents, found, against, counted, .. } = *inputs;
        let texts = Vec::from_iter(documents.iter().map(|it| Document::new(it.text.as_str())));
        let sentences =
            Vec::from_iter(documents.iter().zip(&texts).map(|(it, text)| items::sentence_starts(it, text)));
        let (items, others) = (Items::new(documents, found), against.map(|it| Items::new(documents, it)));
        let distance = |item: &Item| {
            let sentence =
                |char| sentences[item.event.document].partition_point(|&start| start <= char) as isize;
            (sentence(item.span.start) - sentence(item.event.trigger.start)).clamp(-3, 3)
        };
        let events = || counted.iter().flat_map(|document| &document.events);
        let roles = events().flat_map(|event| event.arguments.iter().flatten().map(|it| it.role.as_str()));
        let comparison = against.map(|other| Comparison {
            f1: arguments(documents, found).f1(),
            other_f1: arguments(documents, other).f1(),
            test: McNemar::new(
                &WrongAnswers::of(documents, &[found]),
                &WrongAnswers::of(documents, &[other]),
            ),
        });
        Self {
            origin,
            measures: measures.iter().map(|&(name, tally)| Score::new(name, tally)).collect(),
            comparison,
            distances: scores(&items, others.as_ref(), distance, distance_name),
            roles: by_frequency(scores(&items, others.as_ref(), |it| it.role, str::to_owned), roles),
            types: by_frequency(
                scores(&items, others.as_ref(), |it| it.event.event_type, str::to_owned),
                events().map(|event| event.event_type.as_str()),
            ),
            confusion: errors::confusion(&items),
            errors: errors::sort(&items, inputs, &texts),
        }
    }
}

/// One score for each value of `key`.
fn scores<'a, K: Ord + Copy>(
    items: &Items<'a>,
    others: Option<&Items<'a>>,
    key: impl Fn(&Item<'a>) -> K,
    name: impl Fn(K) -> String,
) -> Vec<Score> {
    let others = others.map(|others| others.grouped(&key));
    let score = |(key, group): (K, Items)| {
        let other = others.as_ref().map(|all| all.get(&key).map(Items::tally).unwrap_or_default());
        Score::new(&name(key), group.tally()).against(other)
    };
    items.grouped(&key).into_iter().map(score).collect()
}

fn distance_name(sentences: isize) -> String {
    let side = if sentences < 0 { "before" } else { "after" };
    match sentences.abs() {
        0 => "same".into(),
        3 => format!("3+ {side}"),
        count => format!("{count} {side}"),
    }
}

fn by_frequency<'a>(mut scores: Vec<Score>, uses: impl Iterator<Item = &'a str>) -> Vec<Score> {
    let mut counts = HashMap::<_, usize>::new();
    uses.for_each(|name| *counts.entry(name).or_default() += 1);
    let (total, count) =
        (counts.values().sum::<usize>().max(1), |name: &str| counts.get(name).copied().unwrap_or(0));
    scores.sort_by_key(|score| Reverse(count(&score.name)));
    scores.iter_mut().for_each(|it| it.frequency = Some(100.0 * count(&it.name) as f64 / total as f64));
    scores
}
