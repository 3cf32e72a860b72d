//! Sorts errors into the kinds of the paper's table 6, as far as labels can tell them.

use std::collections::{BTreeMap, HashSet};

use eventlens_coreference::resolve;
use eventlens_events::{CharSpan, Document, WordSpan};
use serde::Serialize;

use crate::Inputs;
use crate::items::{Item, Items};

const MOST_EXAMPLES: usize = 3;

/// An example shows this many words on each side of a trigger or an argument.
const CONTEXT: usize = 10;

/// An error is of the first kind that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    WrongRole,
    PartialSpan,
    Alternative,
    Distractor,
    WrongSpan,
    SeveralArguments,
    Missed,
    Spurious,
}

#[derive(Serialize)]
pub struct Errors {
    pub kind: Kind,
    pub count: usize,
    /// In per cent of all errors.
    pub share: f64,
    pub examples: Vec<Example>,
}

#[derive(Serialize)]
pub struct Example {
    pub id: String,
    pub trigger: String,
    /// Each as "role: words".
    pub gold: Option<String>,
    pub predicted: Option<String>,
    pub context: String,
}

impl Kind {
    pub fn describe(self) -> [&'static str; 2] {
        match self {
            Self::WrongRole => ["wrong role", "the right span under another role"],
            Self::PartialSpan => ["partial span", "longer or shorter than the gold span"],
            Self::Alternative => ["alternative", "the same words elsewhere, or a coreferent mention"],
            Self::Distractor => ["distractor", "an argument of another labelled event"],
            Self::WrongSpan => ["wrong span", "other words"],
            Self::SeveralArguments => ["two or more arguments", "a further argument of a role is missed"],
            Self::Missed => ["missed", "no answer where there is one"],
            Self::Spurious => ["spurious", "an answer where there is none"],
        }
    }
}

pub fn confusion(items: &Items) -> BTreeMap<String, BTreeMap<String, usize>> {
    let mut counts = BTreeMap::<String, BTreeMap<String, usize>>::new();
    for mut group in items.grouped(|it| (it.event, it.span)).into_values() {
        let right = group.take_pairs(|gold, predicted| gold == predicted);
        for (gold, predicted) in right.into_iter().chain(group.take_pairs(|_, _| true)) {
            *counts.entry(gold.role.into()).or_default().entry(predicted.role.into()).or_default() += 1;
        }
    }
    counts
}

pub fn sort(items: &Items, inputs: &Inputs, texts: &[Document]) -> Vec<Errors> {
    let mut sorted = BTreeMap::<Kind, Vec<[Option<Item>; 2]>>::new();
    for (document, items) in items.grouped(|it| it.event.document) {
        let text = &texts[document];
        let chains = inputs.chains.map_or_else(|| resolve(text), |chains| chains[document].clone());
        let corefer = |gold: CharSpan, predicted: CharSpan| {
            let chain = |span| chains.of(text, span).first();
            quote(text, gold).to_lowercase() == quote(text, predicted).to_lowercase()
                || chain(gold).is_some_and(|first| chain(predicted) == Some(first))
        };
        let labelled = items.grouped(|it| it.span);
        let is_anothers = |predicted: &Item| {
            labelled
                .get(&predicted.span)
                .is_some_and(|it| it.gold.iter().any(|it| it.event != predicted.event))
        };
        for mut event in items.grouped(|it| it.event).into_values() {
            let answered = HashSet::<_>::from_iter(event.predicted.iter().map(|it| it.role));
            let mut seen = HashSet::new();
            let repeated = HashSet::<_>::from_iter(
                event.gold.iter().map(|it| it.role).filter(|&role| !seen.insert(role)),
            );
            event.take_pairs(|gold, predicted| gold == predicted);
            for kind in
                [Kind::WrongRole, Kind::PartialSpan, Kind::Alternative, Kind::Distractor, Kind::WrongSpan]
            {
                let pairs = event.take_pairs(|gold, predicted| match kind {
                    Kind::WrongRole => gold.span == predicted.span,
                    _ if gold.role != predicted.role => false,
                    Kind::PartialSpan => gold.span.overlaps(predicted.span),
                    Kind::Alternative => corefer(gold.span, predicted.span),
                    Kind::Distractor => is_anothers(predicted),
                    _ => true,
                });
                sorted
                    .entry(kind)
                    .or_default()
                    .extend(pairs.into_iter().map(|(gold, it)| [Some(gold), Some(it)]));
            }
            for gold in event.gold {
                let is_further = repeated.contains(gold.role) && answered.contains(gold.role);
                let kind = if is_further { Kind::SeveralArguments } else { Kind::Missed };
                sorted.entry(kind).or_default().push([Some(gold), None]);
            }
            sorted
                .entry(Kind::Spurious)
                .or_default()
                .extend(event.predicted.into_iter().map(|it| [None, Some(it)]));
        }
    }
    let total: usize = sorted.values().map(Vec::len).sum();
    let summary = |(kind, errors): (Kind, Vec<_>)| {
        // Spread over the corpus, so that they are not all from its first document.
        let spread = errors.iter().step_by(errors.len().div_ceil(MOST_EXAMPLES));
        let examples = spread.filter_map(|&error| example(error, inputs, texts)).collect();
        Errors { kind, count: errors.len(), share: 100.0 * errors.len() as f64 / total as f64, examples }
    };
    sorted.into_iter().filter(|(_, errors)| !errors.is_empty()).map(summary).collect()
}

fn example([gold, predicted]: [Option<Item>; 2], inputs: &Inputs, texts: &[Document]) -> Option<Example> {
    let event = gold.or(predicted)?.event;
    let text = &texts[event.document];
    let spans = gold.iter().chain(&predicted).map(|it| it.span).chain([event.trigger]);
    let mut spans = Vec::from_iter(spans.filter_map(|span| text.words_of_chars(span)));
    spans.sort();
    let mut runs: Vec<WordSpan> = Vec::new();
    for span in spans {
        let run =
            WordSpan::new(span.start.saturating_sub(CONTEXT), text.words().len().min(span.end + CONTEXT));
        let joined = runs.pop_if(|last| last.end >= run.start).unwrap_or(run);
        runs.push(WordSpan::new(joined.start, joined.end.max(run.end)));
    }
    let describe = |item: Item| format!("{}: {}", item.role, quote(text, item.span));
    Some(Example {
        id: inputs.documents[event.document].id.clone(),
        trigger: quote(text, event.trigger),
        gold: gold.map(describe),
        predicted: predicted.map(describe),
        context: Vec::from_iter(runs.into_iter().map(|run| text.quote(run))).join(" … "),
    })
}

fn quote(text: &Document, span: CharSpan) -> String {
    text.quote(text.words_of_chars(span).unwrap_or_default())
}
