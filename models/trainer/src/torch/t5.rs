//! T5, Flan-T5 and mT5 with an adapter on every linear layer. A batch's sequences lie end to end, so
//! nothing is padded.

use std::collections::HashMap;

use anyhow::Result;
use eventlens_network::files::{Array, Weights};
use eventlens_network::input::Piece;
use rand::prelude::*;
use tch::{Kind, Reduction, Tensor};

use super::parameters::{fan_in, uniform};
use super::{Hardware, Parameters};
use crate::t5::{Example, Shape};

pub struct T5 {
    pub parameters: Parameters,
    shape: Shape,
    hardware: Hardware,
}

/// The adapters to train, where the weights have none yet.
pub struct Adapting {
    pub rank: usize,
    pub learning_rate: f64,
    pub seed: u64,
}

impl T5 {
    pub fn new(weights: &Weights, shape: Shape, adapting: &Adapting, hardware: Hardware) -> Result<Self> {
        let mut random = StdRng::seed_from_u64(adapting.seed);
        let (mut trained, mut frozen) = (Vec::new(), Vec::new());
        for name in shape.tensors() {
            let stored = weights.stored(&name)?;
            if let ([outputs, inputs], true) = (&stored.shape[..], is_linear(&name)) {
                let fresh: [Array; 2] = [
                    uniform(&mut random, [adapting.rank, *inputs], fan_in(*inputs)),
                    uniform(&mut random, [*outputs, adapting.rank], 0.0),
                ];
                for (name, fresh) in Weights::adapter_names(&name).into_iter().zip(fresh) {
                    let start = if weights.has(&name) { weights.stored(&name)? } else { fresh };
                    trained.push(((name, start), adapting.learning_rate));
                }
            }
            frozen.push((name, stored));
        }
        Ok(Self { parameters: Parameters::assemble(trained, frozen, hardware), shape, hardware })
    }

    /// The mean cross-entropy of the answers' pieces.
    pub fn loss(&self, batch: &[&Example], dropout: f64) -> Tensor {
        let pass = Pass { t5: self, tensors: self.parameters.tensors(), dropout };
        let start = [self.shape.start_piece];
        let prompts = pass.run("encoder", batch.iter().map(|it| it.prompt.clone()).collect(), None);
        let shifted = batch.iter().map(|it| [&start, &it.answer[..it.answer.len() - 1]].concat());
        let states = pass.run("decoder", shifted.collect(), Some(&prompts));
        let (head, scale) = self.shape.head();
        let logits = (states.values * scale).mm(&pass.tensors[head].tr());
        let wanted = self.hardware.integers(batch.iter().flat_map(|it| &it.answer).map(|&it| it as usize));
        logits.cross_entropy_loss::<Tensor>(&wanted, None, Reduction::Mean, -1, 0.0)
    }
}

fn is_linear(name: &str) -> bool {
    name.contains(".block.") && !name.contains("layer_norm") && !name.contains("relative_attention_bias")
}

struct Pass<'a> {
    t5: &'a T5,
    tensors: HashMap<&'a str, Tensor>,
    dropout: f64,
}

/// One row a piece.
struct States {
    values: Tensor,
    lengths: Vec<i64>,
}

impl Pass<'_> {
    /// One stack of layers. The decoder is the one with `prompts` to look at.
    fn run(&self, stack: &str, sequences: Vec<Vec<Piece>>, prompts: Option<&States>) -> States {
        let pieces = self.t5.hardware.integers(sequences.iter().flatten().map(|&piece| piece as usize));
        let lengths = Vec::from_iter(sequences.iter().map(|it| it.len() as i64));
        let bias = self.position_bias(stack, lengths.iter().copied().max().unwrap_or(1), prompts.is_some());
        let mut values = self.tensors[Shape::WORDS].index_select(0, &pieces);
        for block in 0..self.t5.shape.layers(stack) {
            for (layer, part) in Shape::parts(stack).iter().enumerate() {
                let layer = format!("{stack}.block.{block}.layer.{layer}");
                let name = format!("{layer}.{part}");
                let normed = self.norm(&format!("{layer}.layer_norm"), &values);
                let input = States { values: normed, lengths: lengths.clone() };
                let update = match (*part, prompts) {
                    (Shape::FEED_FORWARD, _) => self.feed_forward(&name, &input.values),
                    (Shape::CROSS_ATTENTION, Some(prompts)) => self.attend(&name, &input, prompts, None),
                    _ => self.attend(&name, &input, &input, Some(&bias)),
                };
                values = &values + update.dropout(self.dropout, self.dropout > 0.0);
            }
        }
        States { values: self.norm(&format!("{stack}.final_layer_norm"), &values), lengths }
    }

    /// For each head, query and key. It also hides from the decoder what comes later.
    fn position_bias(&self, stack: &str, length: i64, is_causal: bool) -> Tensor {
        let T5 { shape, hardware, .. } = self.t5;
        let buckets =
            hardware.integers((1 - length..length).map(|distance| shape.bucket(distance, is_causal)));
        let places = Tensor::arange(length, (Kind::Int64, hardware.device));
        let distances = places.unsqueeze(0) - places.unsqueeze(1);
        let table = self.tensors[&*Shape::position_table(stack)].to_kind(Kind::Float);
        let bias = Tensor::embedding(&table, &buckets.take(&(&distances + (length - 1))), -1, false, false);
        let bias = bias.permute([2, 0, 1]).contiguous();
        if is_causal { bias.masked_fill(&distances.gt(0), f64::NEG_INFINITY) } else { bias }
    }

    /// T5 does not scale its attention scores.
    fn attend(&self, name: &str, from: &States, to: &States, bias: Option<&Tensor>) -> Tensor {
        let [queries, keys, values] = [("q", from), ("k", to), ("v", to)].map(|(part, states)| {
            let projected = self.linear(&format!("{name}.{part}"), &states.values);
            projected
                .unflatten(1, [self.t5.shape.heads.into(), -1])
                .transpose(0, 1)
                .split_with_sizes(&states.lengths, 1)
        });
        let mixed = queries.iter().zip(keys).zip(values).map(|((query, key), value)| {
            let (mut scores, length) = (query.bmm(&key.transpose(1, 2)), query.size()[1]);
            if let Some(bias) = bias {
                scores = &scores + bias.narrow(1, 0, length).narrow(2, 0, length);
            }
            scores.softmax(-1, None).to_kind(value.kind()).bmm(&value).transpose(0, 1)
        });
        self.linear(&format!("{name}.o"), &Tensor::cat(&Vec::from_iter(mixed), 0).flatten(1, 2))
    }

    fn feed_forward(&self, name: &str, input: &Tensor) -> Tensor {
        let linear = |part: &str, input: &Tensor| self.linear(&format!("{name}.{part}"), input);
        let inner = match self.t5.shape.is_gated() {
            true => linear("wi_0", input).gelu("tanh") * linear("wi_1", input),
            false => linear("wi", input).relu(),
        };
        linear("wo", &inner)
    }

    fn linear(&self, name: &str, input: &Tensor) -> Tensor {
        let name = format!("{name}.weight");
        let [down, up] = Weights::adapter_names(&name).map(|name| self.tensors[&*name].tr());
        let input = input.to_kind(down.kind());
        input.mm(&self.tensors[&*name].tr()).addmm_(&input.mm(&down), &up)
    }

    fn norm(&self, name: &str, input: &Tensor) -> Tensor {
        let scale = (input.square().mean_dim(1, true, None) + self.t5.shape.norm_epsilon).rsqrt();
        input * scale * &self.tensors[&*format!("{name}.weight")]
    }
}
