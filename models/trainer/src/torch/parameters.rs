//! Which tensors are trained and which are frozen. The trained ones are views of one vector, so a
//! step of the optimiser is a few operations and a checkpoint is a few tensors.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use eventlens_network::files::{Array, Design, Shape, Weights};
use eventlens_network::layers::{self, Head, Ops, is_encoder};
use rand::prelude::*;
use tch::{Kind, Tensor};

use super::int8::Int8Matrix;
use super::{Hardware, array, dimensions};
use crate::recipe::{Method, Settings};

/// Marks must stand out against states that the base model has already learned, so their tables
/// move faster than the other heads.
const TABLE_SPEED: f64 = 5.0;

pub struct Parameters {
    pub values: Tensor,
    pub learning_rates: Tensor,
    pub(super) frozen_layers: usize,
    /// The name and shape of each part of `values`. Those for the encoder's products come first.
    trained: Vec<(String, Vec<usize>)>,
    frozen: HashMap<String, Tensor>,
    /// The frozen matrices that are used in int8.
    pub(super) int8: HashMap<String, Int8Matrix>,
    /// Frozen tensors that differ from the base's, and so belong in the saved model.
    inherited: Vec<(String, Array)>,
    products: Kind,
}

impl Parameters {
    pub fn new(
        weights: &Weights,
        shape: &Shape,
        design: Design,
        settings: &Settings,
        hardware: Hardware,
    ) -> Result<Self> {
        let mut random = StdRng::seed_from_u64(settings.seed);
        let mut uniform = |shape, bound| uniform(&mut random, shape, bound);
        let stored_or = |name: &str, fresh: Array| -> Result<(String, Array)> {
            let found = if weights.has(name) { weights.stored(name)? } else { fresh.clone() };
            ensure!(
                found.shape == fresh.shape,
                "{name} has shape {:?} in the model to start from, not {:?}",
                found.shape,
                fresh.shape
            );
            Ok((name.to_owned(), found))
        };

        let (mut trained, mut frozen) = (Vec::new(), Vec::new());
        let rate = settings.encoder_learning_rate();
        let (own, mut inherited) = (weights.own_names(), Vec::new());
        let lowest =
            if settings.frozen_layers > 0 { encoder_tensors(settings.frozen_layers) } else { vec![] };
        let mut names = Names(encoder_tensors(shape.layers));
        layers::read_words(&mut names, design.copied_layers(), (), &());
        for name in names.0 {
            if lowest.contains(&name) {
                inherited.extend(Weights::adapter_names(&name));
                frozen.push((name.clone(), weights.merged(&name)?));
                continue;
            }
            if settings.method == Method::Full {
                trained.push(((name.clone(), weights.merged(&name)?), rate));
                continue;
            }
            let stored = weights.stored(&name)?;
            match stored.shape[..] {
                [outputs, inputs] if is_encoder(&name) => {
                    let [down, up] = Weights::adapter_names(&name);
                    let rank = weights.stored(&down).map_or(settings.rank, |adapter| adapter.rows().len());
                    trained.push((stored_or(&down, uniform([rank, inputs], fan_in(inputs)))?, rate));
                    trained.push((stored_or(&up, uniform([outputs, rank], 0.0))?, rate));
                    frozen.push((name, stored));
                }
                [_, _] => frozen.push((name, stored)),
                _ => trained.push(((name, stored), rate)),
            }
        }
        for Head { name, shape, bias } in layers::heads(shape.width) {
            let rate = settings.head_learning_rate * if bias.is_some() { 1.0 } else { TABLE_SPEED };
            trained.push((stored_or(&format!("{name}.weight"), uniform(shape, fan_in(shape[1])))?, rate));
            if let Some(bias) = bias {
                let fresh = Array { shape: vec![shape[0]], values: vec![bias; shape[0]] };
                trained.push((stored_or(&format!("{name}.bias"), fresh)?, rate));
            }
        }

        inherited.extend(frozen.iter().map(|(name, _)| name.clone()));
        let inherited = inherited.into_iter().filter(|name| own.contains(name));
        let inherited = inherited.map(|name| weights.stored(&name).map(|array| (name, array)));
        Ok(Self {
            inherited: inherited.collect::<Result<_, _>>()?,
            frozen_layers: settings.frozen_layers,
            ..Self::assemble(trained, frozen, hardware)
        })
    }

    /// Of a model that is only run. Its adapter is merged, and none of its states are remembered.
    pub fn fixed(weights: &Weights, shape: &Shape, design: Design, hardware: Hardware) -> Result<Self> {
        let settings = Settings { frozen_layers: shape.layers, ..Settings::default() };
        Ok(Self {
            frozen_layers: 0,
            inherited: Vec::new(),
            ..Self::new(weights, shape, design, &settings, hardware)?
        })
    }

    /// Each trained tensor comes with its learning rate.
    pub(super) fn assemble(
        mut trained: Vec<((String, Array), f64)>,
        frozen: Vec<(String, Array)>,
        hardware: Hardware,
    ) -> Self {
        trained.sort_by_key(|((name, _), _)| !is_product(name));
        let flat = |values: Vec<f32>| hardware.floats(&values, &[values.len()]);
        let rates = trained
            .iter()
            .flat_map(|((_, array), rate)| std::iter::repeat_n(*rate as f32, array.values.len()));
        let (mut floats, mut int8) = (HashMap::new(), HashMap::new());
        for (name, array) in frozen {
            let kind = if is_product(&name) { hardware.products } else { Kind::Float };
            let tensor = hardware.floats(&array.values, &array.shape).to_kind(kind);
            let is_rounded = hardware.int8 && is_product(&name) && array.shape.len() == 2;
            match is_rounded.then(|| Int8Matrix::new(&tensor)).flatten() {
                Some(matrix) => _ = int8.insert(name, matrix),
                None => _ = floats.insert(name, tensor),
            }
        }
        Self {
            values: flat(trained.iter().flat_map(|((_, it), _)| &it.values).copied().collect())
                .set_requires_grad(true),
            learning_rates: flat(rates.collect()),
            trained: trained.into_iter().map(|((name, array), _)| (name, array.shape)).collect(),
            inherited: Vec::new(),
            frozen_layers: 0,
            frozen: floats,
            int8,
            products: hardware.products,
        }
    }

    /// Every tensor by name, in the number type that it is used in.
    pub(super) fn tensors(&self) -> HashMap<&str, Tensor> {
        let sizes: Vec<i64> =
            self.trained.iter().map(|(_, shape)| shape.iter().product::<usize>() as i64).collect();
        let (narrow, wide) = sizes.split_at(self.trained.partition_point(|(name, _)| is_product(name)));
        let halves = self.values.split_with_sizes([narrow.iter().sum(), wide.iter().sum::<i64>()], 0);
        let parts = [
            halves[0].to_kind(self.products).split_with_sizes(narrow, 0),
            halves[1].split_with_sizes(wide, 0),
        ];
        let trained = self.trained.iter().zip(parts.iter().flatten());
        let trained = trained.map(|((name, shape), part)| (name.as_str(), part.view(&dimensions(shape)[..])));
        trained
            .chain(self.frozen.iter().map(|(name, tensor)| (name.as_str(), tensor.shallow_clone())))
            .collect()
    }

    /// The model's own weights and its `peaks`, as a safetensors file.
    pub fn serialize(&self, peaks: Vec<(String, Array)>) -> Result<Vec<u8>> {
        let mut values = array(&self.values).values.into_iter();
        let trained = self.trained.iter().map(|(name, shape)| {
            let values = values.by_ref().take(shape.iter().product()).collect();
            (name.clone(), Array { shape: shape.clone(), values })
        });
        Ok(Weights::serialize(
            &trained.chain(self.inherited.iter().cloned()).chain(peaks).collect::<Vec<_>>(),
        )?)
    }
}

fn is_product(name: &str) -> bool {
    (is_encoder(name) || name.starts_with("decoder."))
        && !name.contains("LayerNorm")
        && !name.contains("layer_norm")
}

pub(super) fn uniform(random: &mut StdRng, shape: [usize; 2], bound: f32) -> Array {
    let values = (0..shape[0] * shape[1]).map(|_| bound * random.random_range(-1.0..1.0));
    Array { shape: shape.into(), values: values.collect() }
}

pub(super) fn fan_in(inputs: usize) -> f32 {
    (inputs as f32).sqrt().recip()
}

/// The names of the base model's tensors, found by walking through its lowest `count` layers.
fn encoder_tensors(count: usize) -> Vec<String> {
    let mut names = Names(Vec::new());
    layers::read(&mut names, count, [&(); 3]);
    names.0
}

struct Names(Vec<String>);

impl Ops for Names {
    type Tensor = ();

    fn lookup(&mut self, name: &str, (): &()) {
        self.0.push(format!("{name}.weight"));
    }

    fn linear(&mut self, name: &str, (): &()) {
        self.0.extend([format!("{name}.weight"), format!("{name}.bias")]);
    }

    fn attend(&mut self, name: &str, (): &()) {
        layers::projections(name).iter().for_each(|name| self.linear(name, &()));
    }

    fn add_and_norm(&mut self, name: &str, (): &(), (): &()) {
        self.linear(name, &());
    }

    fn add(&mut self, (): &(), (): &()) {}
    fn gelu(&mut self, (): &()) {}
    fn pick(&mut self, (): &(), (): &()) {}
    fn mix(&mut self, (): &(), (): &()) {}
    fn compare(&mut self, (): &(), (): &(), _: f32) {}
}
