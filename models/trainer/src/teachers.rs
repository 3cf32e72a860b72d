//! Trained models that label plain text for a new one, which then learns their probabilities.

use anyhow::{Result, ensure};
use eventlens_events::Mistake;
use eventlens_network::decode;
use eventlens_network::files::{Manifest, Model, Shape, Weights};
use eventlens_network::input::Vocabulary;
use eventlens_network::scoring::Thresholds;

use crate::data::{Batch, Dataset, Stretch, stretches};
use crate::torch::{Hardware, Network, Parameters, Scores};

/// Low, so that the arguments of doubtful events are taught too.
const THRESHOLDS: Thresholds = Thresholds { trigger: 0.15, argument: 0.0, further_argument: 0.0 };

#[derive(Default)]
pub struct Teachers(Vec<Network>);

impl Teachers {
    pub fn open(models: &[Model], student: &Manifest) -> Result<Self> {
        let open = |Model { name, manifest, weights }: &Model| {
            ensure!(
                manifest.base.has_tokenizer_of(&student.base)
                    && manifest.design.asking.is_packed()
                    && student.design.asking.is_packed(),
                Mistake::new(name, "this teacher does not read text as the new model does")
                    .help("both need the same `base.tokenizer`, and packed questions")
            );
            let (files, hardware) = (manifest.base.fetch()?, Hardware::best().for_adapter());
            let (shape, weights) =
                (Shape::read(&files.config)?, Weights::open(&files.weights, Some(weights))?);
            Ok(Network::new(
                Parameters::fixed(&weights, &shape, manifest.design, hardware)?,
                shape,
                manifest.design,
                hardware,
            ))
        };
        models.iter().map(open).collect::<Result<_>>().map(Self)
    }

    /// The mean of their log odds.
    pub fn run(&self, batch: &Batch) -> Scores {
        let _guard = tch::no_grad_guard();
        Scores::mean(&Vec::from_iter(self.0.iter().map(|network| network.run(batch, 0.0))))
    }

    /// Finds the events in a taught dataset. Their arguments are left to each step, which asks in its own words.
    pub fn label(&self, dataset: &mut Dataset, vocabulary: &Vocabulary, budget: usize) -> Result<()> {
        let (design, mut found) = (self.0[0].design, Vec::new());
        for group in Stretch::group(stretches(dataset, design, budget), budget) {
            let batch = Batch::new(dataset, &group, design.asking, vocabulary, None)?;
            let places = group.iter().flat_map(|it| it.passages.clone().map(|passage| (it.sample, passage)));
            let scores = self.run(&batch).of_passages(&batch);
            for ((place, scores), searched) in places.zip(scores).zip(&batch.searched) {
                let triggers = decode::triggers(&scores, &searched.passage, |_| THRESHOLDS);
                found.extend(triggers.into_iter().map(|trigger| (place, trigger)));
            }
        }
        ensure!(
            !found.is_empty(),
            Mistake::new(dataset.source.path.display(), "the teachers find no event in it")
                .help("name a corpus or an `ontology` like those that they learned")
        );
        dataset.take_triggers(found);
        Ok(())
    }
}
