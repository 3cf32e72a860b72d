//! Trains tiny models with `eventlens-train`, and runs them in ONNX Runtime.

mod corrections;
mod parity;
mod recipes;
mod training;
mod workshop;
