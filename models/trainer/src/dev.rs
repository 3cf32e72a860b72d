//! Scores the model on the dev corpora, and chooses its thresholds and calibration by them.

use std::collections::BTreeMap;

use anyhow::Result;
use eventlens_events::WordSpan;
use eventlens_events::score::Tally;
use eventlens_network::decode::{self, Answer};
use eventlens_network::files::{Array, Manifest};
use eventlens_network::input::Vocabulary;
use eventlens_network::layers::TriggerScores;
use eventlens_network::scoring::{Calibration, Scoring, Thresholds};

use crate::data::{Batch, Dataset, Searched, Stretch, WordLabel, stretches};
use crate::torch::Network;

/// Thresholds are tried in twentieths, within these bounds.
const TWENTIETHS: std::ops::RangeInclusive<u8> = 3..=19;

pub struct DevScores {
    pub manifest: Manifest,
    measures: Vec<(String, Tally)>,
}

/// A dataset's scores, kept so that thresholds can be tried without running the network again.
#[derive(Default)]
struct Predictions<'d> {
    passages: Vec<(TriggerScores<Array>, Searched<'d>)>,
    roles: Vec<(Vec<Answer>, Vec<WordSpan>)>,
}

impl DevScores {
    /// With `choose`, what the datasets bear on in the `manifest` is replaced by what serves them best.
    pub fn measure(
        network: &Network,
        datasets: &[Dataset],
        vocabulary: &Vocabulary,
        budget: usize,
        mut manifest: Manifest,
        choose: bool,
    ) -> Result<Self> {
        let all = datasets.iter().map(|dataset| Predictions::new(network, dataset, vocabulary, budget));
        let all = all.collect::<Result<Vec<_>>>()?;
        if choose {
            let mut by_ontology = BTreeMap::<_, Vec<_>>::new();
            for (dataset, predictions) in datasets.iter().zip(&all) {
                by_ontology.entry(&dataset.ontology.name).or_default().push(predictions);
            }
            for (name, own) in by_ontology {
                manifest.ontologies.insert(name.clone(), best_scoring(&own, manifest.scoring(name)));
            }
            manifest.thresholds = best_thresholds(&Vec::from_iter(&all), manifest.thresholds);
        }
        let mut measures = Vec::new();
        for (dataset, predictions) in datasets.iter().zip(&all) {
            let name =
                dataset.source.name.clone().unwrap_or_else(|| dataset.source.path.display().to_string());
            let thresholds = manifest.scoring(&dataset.ontology.name).thresholds;
            let tallies = [
                ("triggers", predictions.triggers(thresholds)),
                ("arguments", predictions.arguments(thresholds)),
            ];
            let labelled = tallies.into_iter().filter(|(_, tally)| tally.gold + tally.predicted > 0);
            measures.extend(labelled.map(|(task, tally)| (format!("{name} {task}"), tally)));
        }
        Ok(Self { manifest, measures })
    }

    pub fn mean(&self) -> f64 {
        self.measures.iter().map(|(_, tally)| tally.f1()).sum::<f64>() / self.measures.len().max(1) as f64
    }

    /// What was missed, and what was found wrongly.
    pub fn mistakes(&self) -> usize {
        self.measures.iter().map(|(_, it)| it.gold + it.predicted - 2 * it.correct).sum()
    }
}

fn best_scoring(all: &[&Predictions], old: Scoring) -> Scoring {
    let thresholds = best_thresholds(all, old.thresholds);
    let triggers = Vec::from_iter(all.iter().flat_map(|it| it.judged_triggers(thresholds)));
    let arguments = Vec::from_iter(all.iter().flat_map(|it| it.judged_arguments(thresholds)));
    Scoring {
        thresholds,
        triggers: Calibration::fit(&triggers).unwrap_or(old.triggers),
        arguments: Calibration::fit(&arguments).unwrap_or(old.arguments),
    }
}

fn best_thresholds<'d>(all: &[&Predictions<'d>], mut thresholds: Thresholds) -> Thresholds {
    type Measure<'d> = fn(&Predictions<'d>, Thresholds) -> Tally;
    let mut choose = |field: fn(&mut Thresholds) -> &mut f64, measure: Measure<'d>| {
        let total = |thresholds| all.iter().map(|it| measure(it, thresholds).f1()).sum::<f64>();
        let mut best = total(thresholds);
        for twentieths in TWENTIETHS {
            let mut candidate = thresholds;
            *field(&mut candidate) = f64::from(twentieths) / 20.0;
            let score = total(candidate);
            if score > best {
                (thresholds, best) = (candidate, score);
            }
        }
    };
    choose(|it| &mut it.trigger, Predictions::triggers);
    choose(|it| &mut it.argument, Predictions::arguments);
    choose(|it| &mut it.further_argument, Predictions::arguments);
    thresholds
}

impl std::fmt::Display for DevScores {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "F1 {:.1}", self.mean())?;
        self.measures.iter().try_for_each(|(name, tally)| write!(f, ", {name} {:.1}", tally.f1()))
    }
}

impl<'d> Predictions<'d> {
    fn new(network: &Network, dataset: &'d Dataset, vocabulary: &Vocabulary, budget: usize) -> Result<Self> {
        let lowest = f64::from(*TWENTIETHS.start()) / 20.0;
        let lenient = Thresholds { trigger: lowest, argument: lowest, further_argument: lowest };
        let lenient = network.design.asking.limit(lenient);
        let has_guessed_labels = dataset.samples.iter().any(|sample| sample.has_guessed_labels);
        let _guard = tch::no_grad_guard();
        let mut predictions = Self::default();
        for group in Stretch::group(stretches(dataset, network.design, budget), budget) {
            let mut batch = Batch::new(dataset, &group, network.design.asking, vocabulary, None)?;
            batch.searched.retain(|_| !has_guessed_labels);
            let scores = network.run(&batch, 0.0);
            predictions.passages.extend(scores.of_passages(&batch).into_iter().zip(batch.searched));
            for (scores, asked) in scores.of_windows().iter().zip(batch.asked) {
                for (role, mut gold) in asked.answers.into_iter().enumerate() {
                    if !asked.has_trigger {
                        // Each of the text's passages is asked, and an answer counts in its own.
                        gold.iter_mut().for_each(|gold| gold.retain(|it| asked.window.words.overlaps(*it)));
                    }
                    let mut answers = decode::answers(scores, role, &asked.window.reach, lenient);
                    answers
                        .iter_mut()
                        .for_each(|answer| answer.words = answer.words.after(asked.window.words.start));
                    predictions.roles.extend(gold.map(|gold| (answers, gold)));
                }
            }
        }
        Ok(predictions)
    }

    fn triggers(&self, thresholds: Thresholds) -> Tally {
        let gold = self.passages.iter().map(|(_, searched)| gold_triggers(searched.labels).len());
        tally(gold.sum(), self.judged_triggers(thresholds))
    }

    fn arguments(&self, thresholds: Thresholds) -> Tally {
        tally(self.roles.iter().map(|(_, gold)| gold.len()).sum(), self.judged_arguments(thresholds))
    }

    /// The score of each trigger that is found, and whether it is right.
    fn judged_triggers(&self, thresholds: Thresholds) -> impl Iterator<Item = (f32, bool)> {
        self.passages.iter().flat_map(move |(scores, Searched { passage, labels, .. })| {
            let (gold, found) = (gold_triggers(labels), decode::triggers(scores, passage, |_| thresholds));
            let is_known = |word: usize| !matches!(labels[word], WordLabel::Unknown);
            let found = found.into_iter().filter(move |trigger| trigger.words.range().any(is_known));
            found.map(move |it| (it.score, gold.contains(&(it.words, it.event_type))))
        })
    }

    fn judged_arguments(&self, thresholds: Thresholds) -> impl Iterator<Item = (f32, bool)> {
        self.roles.iter().flat_map(move |(answers, gold)| {
            let admitted =
                answers.iter().enumerate().take_while(move |&(better, &it)| thresholds.admit(better, it));
            admitted.map(|(_, answer)| (answer.score, gold.contains(&answer.words)))
        })
    }
}

fn tally(gold: usize, judged: impl Iterator<Item = (f32, bool)>) -> Tally {
    judged.fold(Tally { gold, ..Tally::default() }, |tally, (_, is_right)| Tally {
        predicted: tally.predicted + 1,
        correct: tally.correct + usize::from(is_right),
        ..tally
    })
}

fn gold_triggers(labels: &[WordLabel]) -> Vec<(WordSpan, usize)> {
    let mut triggers: Vec<(WordSpan, usize)> = Vec::new();
    for (word, label) in labels.iter().enumerate() {
        match (label, triggers.last_mut()) {
            (WordLabel::Trigger { continues: true, .. }, Some((words, _))) => words.end = word + 1,
            (WordLabel::Trigger { one_of, .. }, _) => {
                triggers.push((WordSpan::new(word, word + 1), one_of[0]))
            }
            _ => {}
        }
    }
    triggers
}
