//! Remembers what the frozen layers gave for each sequence, so that later epochs start above them.

use std::collections::HashMap;

use eventlens_network::input::Piece;
use tch::{Kind, Tensor};

/// About 3 GB for a base-size model. Sequences past it are read every time.
const MOST_PIECES: usize = 2_000_000;

#[derive(Default)]
pub(super) struct FrozenStates {
    known: HashMap<Vec<Piece>, Tensor>,
    pieces: usize,
}

impl FrozenStates {
    /// The sequences' states end to end, padded to `length`. `read` gives the same for new sequences.
    pub fn of(
        &mut self,
        sequences: &[Vec<Piece>],
        length: usize,
        read: impl FnOnce(&[Vec<Piece>]) -> Tensor,
    ) -> Tensor {
        let mut new = Vec::from_iter(sequences.iter().filter(|it| !self.known.contains_key(*it)).cloned());
        new.sort();
        new.dedup();
        if !new.is_empty() {
            let (states, mut start) = (tch::no_grad(|| read(&new)), 0);
            for sequence in &new {
                let size = sequence.len() as i64;
                self.known.insert(sequence.clone(), states.narrow(1, start, size).to_kind(Kind::Half));
                start += size;
            }
        }
        let states = Tensor::cat(&Vec::from_iter(sequences.iter().map(|it| &self.known[it])), 1);
        for sequence in new {
            self.pieces = self.pieces.saturating_add(sequence.len());
            if self.pieces > MOST_PIECES {
                self.known.remove(&sequence);
            }
        }
        states.to_kind(Kind::Float).constant_pad_nd([0, 0, 0, length as i64 - states.size()[1]])
    }
}
