//! eventlens-llm, which is a workspace of its own, and the llama.cpp that it is compared with.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::shell::{cargo, command, root, run, works};
use crate::tools::{conda, copy, install_once, path_with, pip};

pub const FOLDER: &str = "models/llm/program";
const FROM_PYPI: &str = "cmake==4.5.2 libclang==18.1.1";
/// For llama-server and llama-bench.
const FROM_CONDA_FORGE: &str = "llama.cpp=9222=cpu*";

/// What llama.cpp is built for.
#[derive(Clone, Copy)]
pub enum Processor {
    /// The one that builds it, as the workspace's own Cargo configuration says.
    This,
    /// AVX2 on x86, so that an archive runs elsewhere, and the tests run the same kernels on every machine.
    Any,
}

/// Builds eventlens and eventlens-llm in target/release.
pub fn release() -> Result<()> {
    let program = build(Processor::This)?;
    run(&mut cargo("build --release --package eventlens"))?;
    copy(&program, &root().join("target/release").join(program.file_name().unwrap_or_default()))
}

pub fn lint() -> Result<()> {
    run(&mut in_workspace("fmt --check", Processor::Any)?)?;
    run(&mut in_workspace("clippy --locked --release --all-targets -- --deny warnings", Processor::Any)?)
}

pub fn test() -> Result<()> {
    run(&mut in_workspace("test --locked --release", Processor::Any)?)?;
    // Each test keeps every core busy.
    let mut tests = cargo("test --locked --workspace --tests -- --ignored --test-threads 1 with_llm");
    provide(&mut tests, Processor::Any)?;
    if !works(command("llama-server", "--version").env("PATH", path_with(&reference().join("bin")))) {
        eprintln!("note: the test with llama-server is left out, since `llama-server --version` fails");
        tests.args(["--skip", "llama_server"]);
    }
    run(&mut tests)
}

/// Lets a test or a benchmark find eventlens-llm, and llama.cpp's own programs.
pub fn provide(command: &mut Command, processor: Processor) -> Result<()> {
    conda(&reference(), FROM_CONDA_FORGE)?;
    command.env("EVENTLENS_LLM", build(processor)?).env("PATH", path_with(&reference().join("bin")));
    Ok(())
}

fn reference() -> PathBuf {
    root().join(".tools/llama.cpp")
}

pub fn build(processor: Processor) -> Result<PathBuf> {
    run(&mut in_workspace("build --locked --release", processor)?)?;
    Ok(root().join(FOLDER).join("target/release/eventlens-llm").with_extension(env::consts::EXE_EXTENSION))
}

/// With one profile and one environment, lint and tests share one build of llama.cpp.
fn in_workspace(words: &str, processor: Processor) -> Result<Command> {
    let (tools, folder) = (install_once("llm-1", |draft| pip(draft, FROM_PYPI))?, root().join(FOLDER));
    let mut cargo = cargo(words);
    cargo.current_dir(&folder).env("CARGO_TARGET_DIR", folder.join("target"));
    cargo.env("CMAKE", tools.join("cmake/data/bin/cmake")).env("LIBCLANG_PATH", tools.join("clang/native"));
    if let Processor::Any = processor {
        cargo.env("RUSTFLAGS", "");
    }
    // PyPI's libclang has no headers of its own, such as stdbool.h.
    if let Ok(headers) = command("cc", "-print-file-name=include").output() {
        cargo.env(
            "BINDGEN_EXTRA_CLANG_ARGS",
            format!("-I{}", String::from_utf8_lossy(&headers.stdout).trim()),
        );
    }
    Ok(cargo)
}
