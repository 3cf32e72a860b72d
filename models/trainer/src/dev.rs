//! Scores the model on the dev corpora, and chooses the thresholds that serve them all best.

use anyhow::Result;
use eventlens_events::WordSpan;
use eventlens_events::score::Tally;
use eventlens_network::decode::{self, Answer};
use eventlens_network::files::{Array, Thresholds};
use eventlens_network::input::{Passage, Vocabulary};
use eventlens_network::layers::TriggerScores;

use crate::data::{Batch, Dataset, Stretch, WordLabel, stretches};
use crate::torch::Network;

/// Thresholds are tried in twentieths, within these bounds.
const TWENTIETHS: std::ops::RangeInclusive<u8> = 3..=19;

pub struct DevScores {
    pub thresholds: Thresholds,
    /// The name and F1 of each measure.
    pub measures: Vec<(String, f64)>,
}

/// A dataset's scores, kept so that thresholds can be tried without running the network again.
#[derive(Default)]
struct Predictions {
    passages: Vec<(TriggerScores<Array>, Passage, Vec<(WordSpan, usize)>)>,
    roles: Vec<(Vec<Answer>, Vec<WordSpan>)>,
}

impl DevScores {
    pub fn measure(
        network: &Network,
        datasets: &[Dataset],
        vocabulary: &Vocabulary,
        budget: usize,
    ) -> Result<Self> {
        let all = datasets.iter().map(|dataset| Predictions::new(network, dataset, vocabulary, budget));
        let all = all.collect::<Result<Vec<_>>>()?;
        let mut thresholds = Thresholds::default();
        type Measure = fn(&Predictions, Thresholds) -> Tally;
        let mut choose = |field: fn(&mut Thresholds) -> &mut f64, measure: Measure| {
            let total = |thresholds| all.iter().map(|it| measure(it, thresholds).f1()).sum::<f64>();
            for twentieths in TWENTIETHS {
                let mut candidate = thresholds;
                *field(&mut candidate) = f64::from(twentieths) / 20.0;
                if total(candidate) > total(thresholds) {
                    thresholds = candidate;
                }
            }
        };
        choose(|it| &mut it.trigger, Predictions::triggers);
        choose(|it| &mut it.argument, Predictions::arguments);
        choose(|it| &mut it.further_argument, Predictions::arguments);

        let mut measures = Vec::new();
        for (dataset, predictions) in datasets.iter().zip(&all) {
            let name =
                dataset.source.name.clone().unwrap_or_else(|| dataset.source.path.display().to_string());
            let tallies = [
                ("triggers", predictions.triggers(thresholds)),
                ("arguments", predictions.arguments(thresholds)),
            ];
            let labelled = tallies.into_iter().filter(|(_, tally)| tally.gold > 0);
            measures.extend(labelled.map(|(task, tally)| (format!("{name} {task}"), tally.f1())));
        }
        Ok(Self { thresholds, measures })
    }

    pub fn mean(&self) -> f64 {
        self.measures.iter().map(|(_, f1)| f1).sum::<f64>() / self.measures.len().max(1) as f64
    }
}

impl std::fmt::Display for DevScores {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "dev F1 {:.1}", self.mean())?;
        self.measures.iter().try_for_each(|(name, f1)| write!(f, ", {name} {f1:.1}"))
    }
}

impl Predictions {
    fn new(network: &Network, dataset: &Dataset, vocabulary: &Vocabulary, budget: usize) -> Result<Self> {
        let lowest = f64::from(*TWENTIETHS.start()) / 20.0;
        let lenient = Thresholds { trigger: lowest, argument: lowest, further_argument: lowest };
        let has_every_trigger = dataset.samples.iter().all(|sample| sample.has_every_trigger);
        let _guard = tch::no_grad_guard();
        let mut predictions = Self::default();
        for group in Stretch::group(stretches(dataset, network.design, budget), budget) {
            let mut batch = Batch::new(dataset, &group, network.design, vocabulary, None)?;
            batch.searched.retain(|_| has_every_trigger);
            let scores = network.run(&batch, 0.0);
            for (scores, searched) in scores.of_passages(&batch).into_iter().zip(&batch.searched) {
                predictions.passages.push((scores, searched.passage.clone(), gold_triggers(searched.labels)));
            }
            for (scores, asked) in scores.of_windows().iter().zip(batch.asked) {
                for (role, gold) in asked.answers.into_iter().enumerate() {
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
        let tallies = self.passages.iter().map(|(scores, passage, gold)| {
            let found = decode::triggers(scores, passage, thresholds);
            Tally::compare(
                gold.iter().copied(),
                found.iter().map(|trigger| (trigger.words, trigger.event_type)),
            )
        });
        tallies.sum()
    }

    fn arguments(&self, thresholds: Thresholds) -> Tally {
        let tallies = self.roles.iter().map(|(answers, gold)| {
            let admitted =
                answers.iter().enumerate().take_while(|&(better, &answer)| thresholds.admit(better, answer));
            Tally::compare(gold.iter().copied(), admitted.map(|(_, answer)| answer.words))
        });
        tallies.sum()
    }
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
