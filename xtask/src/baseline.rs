//! PyTorch and transformers, which the benchmarks compare eventlens with.

use std::process::Command;

use anyhow::Result;

use crate::tools::{install_once, pip, torch};

const PACKAGES: &str = "transformers==5.27.1";

/// Lets a benchmark's Python import them.
pub fn provide(command: &mut Command) -> Result<()> {
    let folders = [install_once("baseline-1", |draft| pip(draft, PACKAGES))?, torch()?];
    command.env("PYTHONPATH", std::env::join_paths(folders)?);
    Ok(())
}
