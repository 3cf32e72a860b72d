//! Runs a batch through the network.

use std::cell::RefCell;
use std::collections::BTreeMap;

use eventlens_network::files::{Array, Design, Shape};
use eventlens_network::input::Piece;
use eventlens_network::layers::{self, Ops, SpanScores, TriggerScores};
use tch::{Device, Tensor};

use super::frozen::FrozenStates;
use super::layout::Layout;
use super::ops::Torch;
use super::{Hardware, Parameters, array};
use crate::data::{Asked, Batch};

pub struct Network {
    pub parameters: Parameters,
    pub design: Design,
    pub hardware: Hardware,
    shape: Shape,
    frozen_states: RefCell<FrozenStates>,
}

pub struct Scores {
    /// One row for each word of each searched passage.
    pub(super) triggers: Option<TriggerScores<Tensor>>,
    /// Padded to the batch's most roles and words.
    pub(super) spans: Option<SpanScores<Tensor>>,
}

impl Network {
    pub fn new(parameters: Parameters, shape: Shape, design: Design, hardware: Hardware) -> Self {
        Self { parameters, design, hardware, shape, frozen_states: RefCell::default() }
    }

    pub fn run(&self, batch: &Batch, dropout: f64) -> Scores {
        let mut ops = self.ops(&batch.sequences, dropout);
        let (states, starts) = (self.read(&mut ops, &batch.sequences), ops.layout.starts.clone());
        Scores {
            triggers: (!batch.searched.is_empty())
                .then(|| self.find_triggers(&mut ops, batch, &starts, &states)),
            spans: (!batch.asked.is_empty()).then(|| self.answer(&mut ops, &batch.asked, &starts, &states)),
        }
    }

    /// The largest inputs of the encoder's layers over some batches, by which an export scales its int8.
    pub fn peaks(&self, batches: &[Batch]) -> Vec<(String, Array)> {
        let _guard = tch::no_grad_guard();
        let mut all = BTreeMap::<String, Tensor>::new();
        for batch in batches {
            let mut ops = Torch { peaks: Some(BTreeMap::new()), ..self.ops(&batch.sequences, 0.0) };
            let states = self.read_pieces(&mut ops, self.design.shared_layers, &batch.sequences);
            let no_rows = self.hardware.integers([]).unsqueeze(0);
            let _ =
                layers::read_words(&mut ops, self.design.copied_layers(), states.shallow_clone(), &no_rows);
            if batch.asked.is_empty() {
                // Every layer needs its peaks, even if no event has arguments.
                let _ = layers::encode(&mut ops, self.design.shared_layers..self.shape.layers, states);
            } else {
                let starts = ops.layout.starts.clone();
                self.answer(&mut ops, &batch.asked, &starts, &states);
            }
            for (name, peaks) in ops.peaks.into_iter().flatten() {
                all.entry(name).and_modify(|most| *most = most.maximum(&peaks)).or_insert(peaks);
            }
        }
        all.into_iter().map(|(name, peaks)| (name, array(&peaks))).collect()
    }

    fn ops(&self, sequences: &[Vec<Piece>], dropout: f64) -> Torch<'_> {
        Torch {
            tensors: self.parameters.tensors(),
            int8: &self.parameters.int8,
            shape: &self.shape,
            products: self.hardware.products,
            dropout,
            layout: Layout::new(sequences.iter().map(Vec::len), self.hardware),
            peaks: None,
        }
    }

    /// The states of all sequences after the shared layers.
    fn read(&self, ops: &mut Torch, sequences: &[Vec<Piece>]) -> Tensor {
        let (frozen, shared) = (self.parameters.frozen_layers, self.design.shared_layers);
        if frozen == 0 {
            return self.read_pieces(ops, shared, sequences);
        }
        let read_new = |new: &[Vec<Piece>]| self.read_pieces(&mut self.ops(new, 0.0), frozen, new);
        let states = self.frozen_states.borrow_mut().of(sequences, ops.layout.length, read_new);
        layers::encode(ops, frozen..shared, states)
    }

    fn read_pieces(&self, ops: &mut Torch, layers: usize, sequences: &[Vec<Piece>]) -> Tensor {
        let pieces = self.end_to_end(ops, sequences.iter().flatten().map(|&piece| piece as usize));
        let positions = sequences.iter().flat_map(|it| (self.shape.first_position()..).take(it.len()));
        let positions = self.end_to_end(ops, positions);
        layers::read(ops, layers, [&pieces, &positions, &pieces.zeros_like()])
    }

    /// `values` has one number for each piece of the current layout.
    fn end_to_end(&self, ops: &Torch, values: impl Iterator<Item = usize>) -> Tensor {
        self.hardware.padded(std::iter::once(values), ops.layout.length)
    }

    fn find_triggers(
        &self,
        ops: &mut Torch,
        batch: &Batch,
        starts: &[usize],
        states: &Tensor,
    ) -> TriggerScores<Tensor> {
        let mut weights = vec![0.0; batch.types.len() * ops.layout.length];
        for (&(_, sequence), weights) in batch.types.iter().zip(weights.chunks_mut(ops.layout.length)) {
            let size = batch.sequences[sequence].len();
            weights[starts[sequence]..][..size].fill(1.0 / size as f32);
        }
        let weights = self.hardware.floats(&weights, &[1, batch.types.len(), ops.layout.length]);
        let descriptions = ops.mix(&weights, states);

        let searched = || batch.searched.iter();
        ops.layout = Layout::new(searched().map(|it| it.passage.pieces.len()), self.hardware);
        let sources = searched().flat_map(|it| (starts[it.sequence]..).take(it.passage.pieces.len()));
        let states = ops.pick(states, &self.end_to_end(ops, sources));
        let word_rows = searched().zip(&ops.layout.starts);
        let word_rows =
            word_rows.flat_map(|(it, start)| it.passage.word_rows.iter().map(move |row| start + row));
        let word_rows = self.hardware.integers(word_rows).unsqueeze(0);
        let words = layers::read_words(ops, self.design.copied_layers(), states, &word_rows);
        layers::find_triggers(ops, [&words, &descriptions])
    }

    fn answer(
        &self,
        ops: &mut Torch,
        asked: &[Asked],
        starts: &[usize],
        states: &Tensor,
    ) -> SpanScores<Tensor> {
        ops.layout = Layout::new(asked.iter().map(|it| it.sources.len()), self.hardware);
        let sources =
            asked.iter().flat_map(|it| &it.sources).map(|&(sequence, piece)| starts[sequence] + piece);
        let states = ops.pick(states, &self.end_to_end(ops, sources));

        let most = |size: fn(&Asked) -> usize| asked.iter().map(size).max().unwrap_or(1);
        let (words, roles) = (most(|it| it.window.words.len()), most(|it| it.answers.len()));
        let (placed, length) = (|| asked.iter().zip(&ops.layout.starts), ops.layout.length);
        let by_row =
            |field: fn(&Asked) -> &Vec<usize>| self.end_to_end(ops, asked.iter().flat_map(field).copied());
        let by_word = |field: fn(&Asked) -> &Vec<usize>| {
            let rows = placed().map(|(it, start)| field(it).iter().map(move |row| start + row));
            self.hardware.padded(rows, words)
        };
        let mut role_weights = vec![0.0; asked.len() * roles * length];
        for ((it, &start), all) in placed().zip(role_weights.chunks_mut(roles * length)) {
            for (weights, all) in it.window.role_weights.chunks(it.sources.len()).zip(all.chunks_mut(length))
            {
                all[start..][..weights.len()].copy_from_slice(weights);
            }
        }
        let inputs = [
            states,
            by_row(|it| &it.window.distances),
            by_row(|it| &it.window.sentences),
            by_row(|it| &it.window.styles),
            by_word(|it| &it.window.first_rows),
            by_word(|it| &it.window.last_rows),
            self.hardware.floats(&role_weights, &[asked.len(), roles, length]),
        ];
        layers::answer(ops, self.design.shared_layers..self.shape.layers, inputs.each_ref())
    }
}

impl Scores {
    /// Of several networks' scores for one batch.
    pub fn mean(all: &[Self]) -> Self {
        fn mean<S>(all: &[&S], field: fn(&S) -> &Tensor) -> Tensor {
            Tensor::stack(&Vec::from_iter(all.iter().map(|it| field(it))), 0).mean_dim(0, false, None)
        }
        let triggers: Option<Vec<_>> = all.iter().map(|it| it.triggers.as_ref()).collect();
        let spans: Option<Vec<_>> = all.iter().map(|it| it.spans.as_ref()).collect();
        Self {
            triggers: triggers.map(|all| TriggerScores {
                types: mean(&all, |it| &it.types),
                continues: mean(&all, |it| &it.continues),
                modalities: mean(&all, |it| &it.modalities),
            }),
            spans: spans.map(|all| SpanScores {
                starts: mean(&all, |it| &it.starts),
                ends: mean(&all, |it| &it.ends),
                pairs: mean(&all, |it| &it.pairs),
                lengths: mean(&all, |it| &it.lengths),
            }),
        }
    }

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
