//! What CI runs.

use anyhow::Result;

use crate::shell::{cargo, run};
use crate::tools;

pub fn lint() -> Result<()> {
    tools::libtorch()?;
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("clippy --locked --workspace --all-targets -- --deny warnings"))
}

pub fn test() -> Result<()> {
    tools::libtorch()?;
    run(&mut cargo("test --locked --workspace"))
}
