//! Sequences of many lengths in one batch. They lie end to end, so matrix products do no work on
//! padding. Only attention needs rows of one length, and there short sequences share a row.

use std::cmp::Reverse;

use tch::Tensor;

use super::{Hardware, IMPOSSIBLE};

/// Few distinct shapes let libtorch reuse its compiled kernels.
const STEP: usize = 16;

pub(super) struct Layout {
    /// Where each sequence starts, end to end.
    pub starts: Vec<usize>,
    /// The number of pieces end to end, with a little padding after the last.
    pub length: usize,
    /// For each place in attention's rows, its piece. `end_to_end` leads back.
    pub in_rows: Tensor,
    pub end_to_end: Tensor,
    /// Added to attention scores, to keep the sequences of a row apart.
    pub mask: Tensor,
}

impl Layout {
    pub fn new(sizes: impl IntoIterator<Item = usize>, hardware: Hardware) -> Self {
        let sizes = Vec::from_iter(sizes);
        let starts = sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
        let starts = Vec::from_iter(starts);
        let length = sizes.iter().sum::<usize>().next_multiple_of(STEP);
        let width = sizes.iter().max().map_or(STEP, |longest| longest.next_multiple_of(STEP));

        let mut order = Vec::from_iter(0..sizes.len());
        order.sort_by_key(|&sequence| Reverse(sizes[sequence]));
        let mut rows: Vec<Vec<(usize, usize)>> = Vec::new();
        let mut end_to_end = vec![0; length];
        for sequence in order {
            let row = rows.iter().position(|row| row.len() + sizes[sequence] <= width).unwrap_or_else(|| {
                rows.push(Vec::new());
                rows.len() - 1
            });
            for piece in (starts[sequence]..).take(sizes[sequence]) {
                end_to_end[piece] = row * width + rows[row].len();
                rows[row].push((piece, sequence + 1));
            }
        }
        let owners = hardware.padded(rows.iter().map(|row| row.iter().map(|&(_, owner)| owner)), width);
        let apart = owners.unsqueeze(1).ne_tensor(&owners.unsqueeze(2)).unsqueeze(1);
        Self {
            starts,
            length,
            in_rows: hardware.padded(rows.iter().map(|row| row.iter().map(|&(piece, _)| piece)), width),
            end_to_end: hardware.integers(end_to_end).unsqueeze(0),
            mask: apart.to_kind(hardware.products) * IMPOSSIBLE,
        }
    }
}
