//! The network on libtorch: its parameters, its forward pass, its loss and its optimiser.

mod forward;
mod frozen;
mod layout;
mod loss;
mod ops;
mod optimiser;
mod parameters;
pub mod t5;

use eventlens_network::files::Array;
use tch::{Device, Kind, Tensor};

pub use forward::{Network, Scores};
pub use loss::loss;
pub use optimiser::Adam;
pub use parameters::Parameters;

/// Where the work runs, and the number type of the encoder's matrix products.
#[derive(Clone, Copy, Debug)]
pub struct Hardware {
    pub device: Device,
    pub products: Kind,
}

impl Hardware {
    pub fn best() -> Self {
        if tch::Cuda::is_available() {
            Self { device: Device::Cuda(0), products: Kind::BFloat16 }
        } else if tch::utils::has_mps() {
            Self { device: Device::Mps, products: Kind::Float }
        } else {
            Self { device: Device::Cpu, products: if has_bf16() { Kind::BFloat16 } else { Kind::Float } }
        }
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
        write!(f, "{device} in {}", if self.products == Kind::BFloat16 { "bf16" } else { "f32" })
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
