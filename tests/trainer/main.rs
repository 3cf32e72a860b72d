//! Trains tiny models with `eventlens-train`, and runs them in ONNX Runtime.

mod corrections;
mod generator;
mod parity;
mod recipes;
mod study;
mod tiny_t5;
mod training;
mod workshop;
