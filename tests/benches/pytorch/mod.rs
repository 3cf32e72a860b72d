//! Runs baseline.py, with the packages that `cargo xtask bench` provides.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Timing {
    pub name: String,
    pub seconds: f64,
    /// Without padding.
    pub tokens: usize,
}

/// Each item is a `passage` and its `questions`.
pub fn time(job: &str, items: &[Value]) -> Result<Vec<Timing>> {
    let input = tempfile::NamedTempFile::new()?;
    std::fs::write(&input, serde_json::to_vec(items)?)?;
    let mut python = Command::new(if cfg!(windows) { "python" } else { "python3" });
    python.args(["tests/benches/pytorch/baseline.py", job]).arg(input.path()).stderr(Stdio::inherit());
    let output = python.output().context("cannot run Python")?;
    ensure!(output.status.success(), "baseline.py failed\nhelp: run this with `cargo xtask bench`");
    Ok(serde_json::from_slice(&output.stdout)?)
}
