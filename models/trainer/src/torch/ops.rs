//! The network's operations on libtorch. States have a batch of one, with all sequences end to end.

use std::collections::{BTreeMap, HashMap};

use eventlens_network::files::{Shape, Weights};
use eventlens_network::layers::{Ops, is_encoder, projections};
use tch::{Kind, Tensor};

use super::int8::Int8Matrix;
use super::layout::Layout;

pub(super) struct Torch<'a> {
    pub tensors: HashMap<&'a str, Tensor>,
    pub int8: &'a HashMap<String, Int8Matrix>,
    pub shape: &'a Shape,
    pub products: Kind,
    pub dropout: f64,
    /// Of the sequences that are going through the layers.
    pub layout: Layout,
    /// If wanted: for each linear layer of the encoder that takes states, the largest size of each input.
    pub peaks: Option<BTreeMap<String, Tensor>>,
}

impl Torch<'_> {
    fn tensor(&self, name: &str, part: &str) -> &Tensor {
        &self.tensors[&*format!("{name}.{part}")]
    }
}

impl Ops for Torch<'_> {
    type Tensor = Tensor;

    fn lookup(&mut self, name: &str, ids: &Tensor) -> Tensor {
        Tensor::embedding(self.tensor(name, "weight"), ids, -1, false, false)
    }

    fn linear(&mut self, name: &str, input: &Tensor) -> Tensor {
        let size = input.size();
        if let Some(peaks) =
            self.peaks.as_mut().filter(|_| is_encoder(name) && size[2] == self.shape.width as i64)
        {
            peaks.insert(Weights::peaks_name(name), input.abs().amax([0, 1], false));
        }
        let (weight, bias) = (format!("{name}.weight"), self.tensor(name, "bias"));
        let input = input.to_kind(bias.kind()).flatten(0, 1);
        let mut output = match self.int8.get(&weight) {
            Some(weight) => weight.times(&input).g_add_(bias),
            None => input.linear(&self.tensors[&*weight], Some(bias)),
        };
        let [down, up] = Weights::adapter_names(&weight);
        if let Some((down, up)) = self.tensors.get(&*down).zip(self.tensors.get(&*up)) {
            output = output.addmm_(&input.mm(&down.tr()), &up.tr());
        }
        output.view([size[0], size[1], -1])
    }

    // Plain products: the fused kernel's backward pass is slow on processors.
    fn attend(&mut self, name: &str, input: &Tensor) -> Tensor {
        let (input, heads) = (input.to_kind(self.products), self.shape.heads as i64);
        let [query, key, value] = projections(name).map(|name| {
            let projected = self.linear(&name, &input);
            select(&projected, &self.layout.in_rows).unflatten(2, [heads, -1]).transpose(1, 2)
        });
        let query = query * ((self.shape.width / self.shape.heads) as f64).sqrt().recip();
        let weights = (query.matmul(&key.transpose(2, 3)) + &self.layout.mask).softmax(-1, None);
        select(&weights.matmul(&value).transpose(1, 2).flatten(2, 3), &self.layout.end_to_end)
    }

    fn add_and_norm(&mut self, name: &str, residual: &Tensor, update: &Tensor) -> Tensor {
        let sum = residual + update.dropout(self.dropout, self.dropout > 0.0);
        let (weight, bias) = (self.tensor(name, "weight"), self.tensor(name, "bias"));
        sum.layer_norm([self.shape.width as i64], Some(weight), Some(bias), self.shape.norm_epsilon, false)
    }

    fn add(&mut self, left: &Tensor, right: &Tensor) -> Tensor {
        left + right
    }

    fn gelu(&mut self, input: &Tensor) -> Tensor {
        input.gelu("none")
    }

    fn pick(&mut self, input: &Tensor, rows: &Tensor) -> Tensor {
        select(input, rows)
    }

    fn mix(&mut self, weights: &Tensor, input: &Tensor) -> Tensor {
        weights.matmul(&input.squeeze_dim(0))
    }

    fn compare(&mut self, left: &Tensor, right: &Tensor, scale: f32) -> Tensor {
        left.bmm(&right.transpose(1, 2)) * f64::from(scale)
    }
}

/// Rows of `input`, counted through its whole batch, in the shape of `rows`.
fn select(input: &Tensor, rows: &Tensor) -> Tensor {
    input.flatten(0, 1).index_select(0, &rows.flatten(0, 1)).unflatten(0, rows.size())
}
