//! The network on libtorch: its parameters, its forward pass, its loss and its optimiser.

mod forward;
mod frozen;
mod imitation;
mod int8;
mod layout;
mod loss;
mod ops;
mod optimiser;
mod parameters;
pub mod t5;

use eventlens_network::files::Array;
use tch::{Device, Kind, Tensor};

pub use forward::{Network, Scores};
pub use imitation::imitation_loss;
pub use loss::loss;
pub use optimiser::Adam;
pub use parameters::Parameters;

/// Where the work runs, and the number type of the encoder's matrix products.
#[derive(Clone, Copy, Debug)]
pub struct Hardware {
    pub device: Device,
    pub products: Kind,
    /// Whether products with frozen weights are in int8 instead.
    pub int8: bool,
}

impl Hardware {
    pub const PLAIN: Self = Self { device: Device::Cpu, products: Kind::Float, int8: false };

    pub fn best() -> Self {
        if tch::Cuda::is_available() {
            Self { device: Device::Cuda(0), products: Kind::BFloat16, ..Self::PLAIN }
        } else if tch::utils::has_mps() {
            Self { device: Device::Mps, ..Self::PLAIN }
        } else if has_bf16() {
            Self { products: Kind::BFloat16, ..Self::PLAIN }
        } else {
            Self::PLAIN
        }
    }

    /// The same with int8 where that is faster, for an encoder whose own weights are frozen.
    pub fn for_adapter(self) -> Self {
        let is_plain = self.device == Device::Cpu && self.products == Kind::Float;
        Self { int8: is_plain && int8::Int8Matrix::is_fast(), ..self }
    }

    fn floats(self, values: &[f32], shape: &[usize]) -> Tensor {
        Tensor::from_slice(values).view(&dimensions(shape)[..]).to(self.device)
    }

    fn integers(self, values: impl IntoIterator<Item = usize>) -> Tensor {
        Tensor::from_slice(&values.into_iter().map(|value| value as i64).collect::<Vec<_>>()).to(self.device)
    }

    /// Rows of different lengths as one matrix, with zeros after each.
    fn padded<R: IntoIterator<Item = usize>>(self, rows: impl Iterator<Item = R>, length: usize) -> Tensor {
        let pad = |row: R| row.into_iter().chain(std::iter::repeat(0)).take(length);
        self.integers(rows.flat_map(pad)).view([-1, length as i64])
    }
}

impl std::fmt::Display for Hardware {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let device = match self.device {
            Device::Cuda(_) => "CUDA",
            Device::Mps => "MPS",
            _ => "the processor",
        };
        let floats = if self.products == Kind::BFloat16 { "bf16" } else { "f32" };
        write!(f, "{device} in {floats}{}", if self.int8 { " and int8" } else { "" })
    }
}

fn has_bf16() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512bf16");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

fn dimensions(shape: &[usize]) -> Vec<i64> {
    shape.iter().map(|&size| size as i64).collect()
}

fn array(tensor: &Tensor) -> Array {
    let flat = tensor.detach().to(Device::Cpu).to_kind(Kind::Float).contiguous();
    let mut values = vec![0.0; flat.numel()];
    flat.copy_data(&mut values, flat.numel());
    Array { shape: tensor.size().iter().map(|&size| size as usize).collect(), values }
}

/// Far below any real score, yet finite, so that a row with nothing else stays a number.
const IMPOSSIBLE: f64 = -1e4;
