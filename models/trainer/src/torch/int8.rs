//! Products with a frozen matrix in int8, forwards and backwards. They are most of an adapter's training,
//! and a processor with VNNI does them over three times as fast as in f32.
//!
//! A few columns of the states are thirty times the others, and would round the rest to nothing. So both
//! sides are first turned by a Hadamard matrix, which spreads each column over many and keeps the product.

#![allow(unsafe_code)]

use std::ffi::c_void;

use rayon::prelude::*;
use tch::{Kind, Tensor};

const LANES: usize = 16;
const ROWS_A_JOB: usize = 32;

type Pointer = *mut c_void;

unsafe extern "C" {
    fn eventlens_attach(
        output: *const c_void,
        input: *const c_void,
        values: *const c_void,
        scales: *const c_void,
        rule: unsafe extern "C" fn(Pointer, Pointer, Pointer, Pointer),
    );
}

pub(super) struct Int8Matrix {
    rows: Rounded,
    columns: Rounded,
}

impl Int8Matrix {
    pub fn is_fast() -> bool {
        #[cfg(target_arch = "x86_64")]
        return is_x86_feature_detected!("avx512vnni");
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// `None` if its sides are no multiples of [`LANES`].
    pub fn new(weight: &Tensor) -> Option<Self> {
        let fits = weight.size().iter().all(|&side| (side as usize).is_multiple_of(LANES));
        fits.then(|| Self { rows: Rounded::new(weight), columns: Rounded::new(&weight.tr()) })
    }

    /// `input` times the transposed matrix, with a gradient for `input`.
    pub fn times(&self, input: &Tensor) -> Tensor {
        let output = empty(&[input.size()[0], self.rows.scales.size()[0]], Kind::Float);
        multiply(&output, input, &self.rows);
        let [to, from, values, scales] =
            [&output, input, &self.columns.values, &self.columns.scales].map(|it| it.as_ptr().cast());
        // SAFETY: each is a live at::Tensor, and the callee keeps only counted references to them.
        unsafe { eventlens_attach(to, from, values, scales, backward) };
        output
    }
}

unsafe extern "C" fn backward(result: Pointer, gradient: Pointer, values: Pointer, scales: Pointer) {
    // SAFETY: gradient.cpp passes four live at::Tensors.
    let [result, gradient, values, scales] =
        [result, gradient, values, scales].map(|it| unsafe { Tensor::clone_from_ptr(it.cast()) });
    multiply(&result, &gradient, &Rounded { values, scales });
}

fn multiply(output: &Tensor, left: &Tensor, right: &Rounded) {
    let left = Rounded::new(left);
    let _ = left.values.internal_int_mm_out(&output.view_dtype(Kind::Int), &right.values.tr());
    // SAFETY: all three are contiguous f32, and nothing else has `output` yet.
    let (sums, rows, columns) =
        unsafe { (&mut *items::<f32>(output), &*items::<f32>(&left.scales), &*items::<f32>(&right.scales)) };
    sums.par_chunks_mut(columns.len()).zip(rows).with_min_len(ROWS_A_JOB).for_each(|(sums, row)| {
        for (sum, column) in sums.iter_mut().zip(columns) {
            *sum = sum.to_bits().cast_signed() as f32 * row * column;
        }
    });
}

/// A matrix's turned rows as integers, and the scale that gives each back.
struct Rounded {
    values: Tensor,
    scales: Tensor,
}

impl Rounded {
    fn new(matrix: &Tensor) -> Self {
        let (matrix, size) = (matrix.detach().to_kind(Kind::Float).contiguous(), matrix.size());
        let (values, scales) = (empty(&size, Kind::Int8), empty(&size[..1], Kind::Float));
        // SAFETY: all three are contiguous and of these types, and the last two are new.
        let (floats, integers, row_scales) =
            unsafe { (&*items::<f32>(&matrix), &mut *items::<i8>(&values), &mut *items::<f32>(&scales)) };
        let width = size[1] as usize;
        let rows = floats.par_chunks(width).zip(integers.par_chunks_mut(width)).zip(row_scales);
        rows.with_min_len(ROWS_A_JOB).for_each_init(Vec::new, |turned, ((row, integers), scale)| {
            *scale = round_fast(row, turned, integers);
        });
        Self { values, scales }
    }
}

fn round_fast(row: &[f32], turned: &mut Vec<[f32; LANES]>, integers: &mut [i8]) -> f32 {
    #[cfg(target_arch = "x86_64")]
    if Int8Matrix::is_fast() {
        #[target_feature(enable = "avx512f")]
        fn wide(row: &[f32], turned: &mut Vec<[f32; LANES]>, integers: &mut [i8]) -> f32 {
            round(row, turned, integers)
        }
        // SAFETY: a processor with AVX-512 VNNI has AVX-512 F.
        return unsafe { wide(row, turned, integers) };
    }
    round(row, turned, integers)
}

#[inline(always)]
fn round(row: &[f32], turned: &mut Vec<[f32; LANES]>, integers: &mut [i8]) -> f32 {
    // Adding this leaves the nearest integer in a float's lowest bits. Unlike a cast, it is vectorised.
    const SHIFT: f32 = (3 << 22) as f32;
    turned.clear();
    turned.extend_from_slice(row.as_chunks().0);
    let block = 1 << turned.len().trailing_zeros();
    for half in (0..turned.len().trailing_zeros()).map(|level| 1 << level) {
        for first in (0..turned.len()).filter(|at| at & half == 0) {
            let (left, right) = (turned[first], turned[first + half]);
            turned[first] = std::array::from_fn(|lane| left[lane] + right[lane]);
            turned[first + half] = std::array::from_fn(|lane| left[lane] - right[lane]);
        }
    }
    let turned = turned.as_flattened();
    let largest = f32::from_bits(turned.iter().fold(0, |most, value| most.max(value.abs().to_bits())));
    let factor = f32::from(i8::MAX) / largest.max(1e-30);
    for (integer, value) in integers.iter_mut().zip(turned) {
        *integer = (value * factor + SHIFT).to_bits() as i8;
    }
    largest / f32::from(i8::MAX) / (block as f32).sqrt()
}

fn empty(size: &[i64], kind: Kind) -> Tensor {
    Tensor::empty(size, (kind, tch::Device::Cpu))
}

fn items<T>(tensor: &Tensor) -> *mut [T] {
    std::ptr::slice_from_raw_parts_mut(tensor.data_ptr().cast(), tensor.numel())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_and_its_gradient_are_near_the_float_ones_despite_a_huge_column() {
        tch::manual_seed(1);
        let random = |size: [i64; 2]| Tensor::randn(size, tch::kind::FLOAT_CPU);
        let (input, weight, wanted) = (random([50, 768]), random([256, 768]), random([50, 256]));
        let _ = input.narrow(1, 77, 1).fill_(30.0);
        let _ = weight.narrow(1, 77, 1).fill_(0.0);
        let input = input.set_requires_grad(true);
        let with_gradient = |output: Tensor| {
            let loss = (&output * &wanted).sum(None);
            [Tensor::run_backward(&[loss], &[&input], false, false).remove(0), output]
        };
        let int8 = with_gradient(Int8Matrix::new(&weight).unwrap().times(&input));
        for (int8, float) in int8.iter().zip(with_gradient(input.mm(&weight.tr()))) {
            let error = ((int8 - &float).norm() / float.norm()).double_value(&[]);
            assert!(error < 0.03, "{error}");
        }
    }
}
