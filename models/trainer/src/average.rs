//! One model from several runs that went on from the same one.

use std::path::Path;

use anyhow::{Result, ensure};
use eventlens_events::Mistake;
use eventlens_network::files::{Array, Model, Weights};

/// The matrices of runs with one start stay above this cosine, and those of two random starts are near 0.
const LEAST_LIKENESS: f32 = 0.5;

/// Saves the mean of some models' weights, with the thresholds and calibration of the first.
pub fn average(first: &Model, others: &[Model], output: &Path) -> Result<()> {
    ensure!(
        !Model::is_in(output),
        Mistake::new(output.display(), "a model is here already").help("choose another `--output`")
    );
    let base = first.manifest.base.fetch()?.weights;
    let tensors = |model: &Model| -> Result<Vec<(String, Array)>> {
        let weights = Weights::open(&base, Some(&model.weights))?;
        weights.own_names().into_iter().map(|name| Ok((name.clone(), weights.stored(&name)?))).collect()
    };
    let mut sums = tensors(first)?;
    for model in others {
        let own = tensors(model)?;
        let is_alike = (&model.manifest.base, model.manifest.design)
            == (&first.manifest.base, first.manifest.design)
            && own.len() == sums.len()
            && own.iter().zip(&sums).all(|(own, sum)| own.0 == sum.0 && are_alike(&own.1, &sum.1));
        ensure!(
            is_alike,
            Mistake::new(&model.name, format!("it did not start from the same model as {}", first.name))
                .help("train all of them with one `start_from` and one `method`")
        );
        for ((_, sum), (_, own)) in sums.iter_mut().zip(own) {
            sum.values.iter_mut().zip(own.values).for_each(|(sum, value)| *sum += value);
        }
    }
    let count = (1 + others.len()) as f32;
    sums.iter_mut().flat_map(|(_, sum)| &mut sum.values).for_each(|sum| *sum /= count);
    Ok(Model { weights: Weights::serialize(&sums)?.into(), ..first.clone() }.save(output)?)
}

fn are_alike(one: &Array, other: &Array) -> bool {
    let product = |a: &Array, b: &Array| a.values.iter().zip(&b.values).map(|(a, b)| a * b).sum::<f32>();
    let least = LEAST_LIKENESS * (product(one, one) * product(other, other)).sqrt();
    one.shape == other.shape && (one.shape.len() < 2 || product(one, other) >= least)
}
