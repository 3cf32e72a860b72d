//! Runs a batch through the network.

use eventlens_network::files::{Array, Design, Shape};
use eventlens_network::layers::{self, Ops, SpanScores, TriggerScores};
use tch::{Device, Tensor};

use super::ops::Torch;
use super::{Hardware, IMPOSSIBLE, Parameters, array};
use crate::data::{Asked, Batch, Packed};

pub struct Network {
    pub parameters: Parameters,
    pub shape: Shape,
    pub design: Design,
    pub hardware: Hardware,
}

pub struct Scores {
    /// One row for each word of each searched passage.
    pub(super) triggers: Option<TriggerScores<Tensor>>,
    /// Padded to the batch's most roles and words.
    pub(super) spans: Option<SpanScores<Tensor>>,
}

impl Network {
    pub fn run(&self, batch: &Batch, dropout: f64) -> Scores {
        let (tensors, products) = (self.parameters.tensors(), self.hardware.products);
        let mut ops = Torch { tensors, shape: &self.shape, products, dropout, mask: Tensor::new() };
        let packed = Packed::new(&batch.sequences);
        let states = self.read(&mut ops, batch, &packed);
        Scores {
            triggers: (!batch.searched.is_empty())
                .then(|| self.find_triggers(&mut ops, batch, &packed, &states)),
            spans: (!batch.asked.is_empty()).then(|| self.answer(&mut ops, &batch.asked, &packed, &states)),
        }
    }

    /// The states of all sequences, as one long row of the batch.
    fn read(&self, ops: &mut Torch, batch: &Batch, packed: &Packed) -> Tensor {
        let mut columns = [(); 3].map(|()| vec![0; packed.rows * packed.length]);
        for (index, (sequence, start)) in batch.sequences.iter().zip(&packed.starts).enumerate() {
            for (offset, &piece) in sequence.iter().enumerate() {
                let values = [piece as usize, self.shape.first_position() + offset, index + 1];
                columns.iter_mut().zip(values).for_each(|(column, value)| column[start + offset] = value);
            }
        }
        let [pieces, positions, owners] =
            columns.map(|it| self.hardware.integers(it).view([packed.rows as i64, -1]));
        ops.mask = self.mask(&owners.unsqueeze(1).ne_tensor(&owners.unsqueeze(2)).unsqueeze(1));
        let states =
            layers::read(ops, self.design.shared_layers, [&pieces, &positions, &pieces.zeros_like()]);
        states.flatten(0, 1).unsqueeze(0)
    }

    fn find_triggers(
        &self,
        ops: &mut Torch,
        batch: &Batch,
        packed: &Packed,
        states: &Tensor,
    ) -> TriggerScores<Tensor> {
        let word_rows = batch.searched.iter().flat_map(|searched| {
            searched.passage.word_rows.iter().map(|row| packed.starts[searched.sequence] + row)
        });
        let word_rows = self.hardware.integers(word_rows).unsqueeze(0);

        let rows = |&(_, sequence): &(usize, usize)| {
            (packed.starts[sequence]..).take(batch.sequences[sequence].len())
        };
        let longest = batch.types.iter().map(|it| rows(it).count()).max().unwrap_or(1);
        let weights =
            self.hardware.padded(batch.types.iter().map(|it| rows(it).map(|_| 1)), longest).unsqueeze(1);
        let pieces = self.gather(states, &self.hardware.padded(batch.types.iter().map(rows), longest));
        let descriptions =
            ops.mix(&(&weights / weights.sum_dim_intlist(2, true, None)), &pieces).transpose(0, 1);
        layers::find_triggers(ops, [states, &word_rows, &descriptions])
    }

    fn answer(
        &self,
        ops: &mut Torch,
        asked: &[Asked],
        packed: &Packed,
        states: &Tensor,
    ) -> SpanScores<Tensor> {
        let most = |size: fn(&Asked) -> usize| asked.iter().map(size).max().unwrap_or(1);
        let rows = most(|it| it.sources.len()).next_multiple_of(8);
        let (words, roles) = (most(|it| it.window.words.len()), most(|it| it.answers.len()));
        let padded = |field: fn(&Asked) -> &Vec<usize>, length| {
            self.hardware.padded(asked.iter().map(|it| field(it).iter().copied()), length)
        };
        let sources = asked
            .iter()
            .map(|it| it.sources.iter().map(|&(sequence, piece)| packed.starts[sequence] + piece));
        let states = self.gather(states, &self.hardware.padded(sources, rows));
        let present = self.hardware.padded(asked.iter().map(|it| it.sources.iter().map(|_| 1)), rows);
        ops.mask = self.mask(&present.eq(0).unsqueeze(1).unsqueeze(1));

        let mut role_weights = vec![0.0; asked.len() * roles * rows];
        for (it, padded) in asked.iter().zip(role_weights.chunks_mut(roles * rows)) {
            for (weights, padded) in
                it.window.role_weights.chunks(it.sources.len()).zip(padded.chunks_mut(rows))
            {
                padded[..weights.len()].copy_from_slice(weights);
            }
        }
        let inputs = [
            states,
            padded(|it| &it.window.distances, rows),
            padded(|it| &it.window.sentences, rows),
            padded(|it| &it.window.first_rows, words),
            padded(|it| &it.window.last_rows, words),
            self.hardware.floats(&role_weights, &[asked.len(), roles, rows]),
        ];
        layers::answer(ops, self.design.shared_layers..self.shape.layers, inputs.each_ref())
    }

    fn gather(&self, states: &Tensor, rows: &Tensor) -> Tensor {
        states.squeeze_dim(0).index_select(0, &rows.flatten(0, 1)).unflatten(0, rows.size())
    }

    fn mask(&self, hidden: &Tensor) -> Tensor {
        hidden.to_kind(self.hardware.products) * IMPOSSIBLE
    }
}

impl Scores {
    /// The scores of each searched passage, as inference would have them.
    pub fn of_passages(&self, batch: &Batch) -> Vec<TriggerScores<Array>> {
        let Some(scores) = &self.triggers else { return Vec::new() };
        let sizes: Vec<_> = batch.searched.iter().map(|searched| searched.labels.len() as i64).collect();
        let [types, continues, modalities] = [&scores.types, &scores.continues, &scores.modalities]
            .map(|all| all.to(Device::Cpu).squeeze_dim(0).split_with_sizes(&sizes, 0));
        let of_passage = |at: usize| TriggerScores {
            types: array(&types[at]),
            continues: array(&continues[at]),
            modalities: array(&modalities[at]),
        };
        (0..sizes.len()).map(of_passage).collect()
    }

    /// The scores of each window. Rows and columns past its own roles and words mean nothing.
    pub fn of_windows(&self) -> Vec<SpanScores<Array>> {
        let Some(scores) = &self.spans else { return Vec::new() };
        let [starts, ends, pairs, lengths] = [&scores.starts, &scores.ends, &scores.pairs, &scores.lengths]
            .map(|all| all.to(Device::Cpu).unbind(0));
        let of_window = |at: usize| SpanScores {
            starts: array(&starts[at]),
            ends: array(&ends[at]),
            pairs: array(&pairs[at]),
            lengths: array(&lengths[at]),
        };
        (0..starts.len()).map(of_window).collect()
    }
}
