//! Where the graphs run, as `EVENTLENS_DEVICE` says.

use std::fmt;

use ort::ep::{CUDA, CoreML, ExecutionProvider};
use ort::session::Session;
use ort::session::builder::SessionBuilder;

use super::library;
use crate::{Error, Precision, Result};

const VARIABLE: &str = "EVENTLENS_DEVICE";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Device {
    Cpu,
    Cuda,
    CoreMl,
}

impl Device {
    /// One that cannot be used is an error, so work never falls back to the processor unnoticed.
    pub fn chosen() -> Result<Self> {
        let name = std::env::var_os(VARIABLE).unwrap_or_default();
        let device = match name.to_string_lossy().trim().to_lowercase().as_str() {
            "" | "cpu" => return Ok(Self::Cpu),
            "cuda" => Self::Cuda,
            "coreml" => Self::CoreMl,
            other => return Err(Error::UnknownDevice(other.into())),
        };
        device.register(&mut Session::builder(&library::environment()?)?)?;
        Ok(device)
    }

    /// The int8 operators run on the processor only.
    pub(crate) fn precision(self, wanted: Precision) -> Precision {
        if self == Self::Cpu { wanted } else { Precision::Float }
    }

    pub(super) fn register(self, builder: &mut SessionBuilder) -> Result<()> {
        let (registered, help) = match self {
            Self::Cpu => return Ok(()),
            Self::Cuda => (
                register(CUDA::default(), builder),
                "install CUDA, cuDNN and the package onnxruntime-gpu, and set ORT_DYLIB_PATH to its library",
            ),
            Self::CoreMl => (register(CoreML::default(), builder), "use ONNX Runtime's build for macOS"),
        };
        registered.map_err(|cause| Error::NoDevice { device: self, cause, help })
    }
}

fn register<P: ExecutionProvider>(provider: P, builder: &mut SessionBuilder) -> Result<(), String> {
    if !P::is_available().map_err(|error| error.to_string())? {
        return Err("this ONNX Runtime was built without it".into());
    }
    provider.register(builder).map_err(|error| error.to_string().trim().into())
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Cpu => "the processor",
            Self::Cuda => "CUDA",
            Self::CoreMl => "Core ML",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_processor_gets_int8() {
        let given = [Device::Cpu, Device::Cuda, Device::CoreMl].map(|it| it.precision(Precision::Int8));
        assert_eq!(given, [Precision::Int8, Precision::Float, Precision::Float]);
    }
}
