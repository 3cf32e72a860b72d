//! The example hosts in Python and TypeScript: their libraries, their checkers and their build.

use std::process::Command;

use anyhow::Result;

use crate::node;
use crate::shell::{command, run};
use crate::tools::{PYTHON, install_once, pip};

/// tests/daemon/hosts.rs names the same folder.
const FOLDER: &str = "python-1";
const PACKAGES: &str = "python-lsp-jsonrpc==1.1.2 ruff==0.17.8 mypy==2.5.0";

/// `tsc` checks the types as it builds.
pub fn build() -> Result<()> {
    python("")?;
    node::packages(".")?;
    run(&mut node::npm("exec -- tsc --project examples/hosts"))
}

pub fn lint() -> Result<()> {
    build()?;
    run(&mut python("-m ruff check --no-cache")?)?;
    let sources = "examples/hosts/host.py examples/spark/extract.py models/recipes/split.py tests/labels \
                   tests/benches/pytorch/baseline.py";
    run(&mut python(&format!("-m mypy --strict --ignore-missing-imports --cache-dir target/mypy {sources}"))?)
}

fn python(words: &str) -> Result<Command> {
    let mut python = command(PYTHON, words);
    python.env("PYTHONPATH", install_once(FOLDER, |draft| pip(draft, PACKAGES))?);
    Ok(python)
}
