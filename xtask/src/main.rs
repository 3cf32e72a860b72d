//! `cargo xtask`: set-up, checks, benchmarks and releases.

mod baseline;
mod bench;
mod checks;
mod dist;
mod editors;
mod hosts;
mod licences;
mod llm;
mod metadata;
mod node;
mod shell;
mod spark;
mod tools;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install libtorch into .tools/
    Setup,
    /// Set up, then run every test
    Test,
    /// Set up, then check formatting, lints and types
    Lint,
    /// Set up, then build eventlens and eventlens-train in target/release
    Trainer,
    /// Set up CMake and libclang, then build eventlens and eventlens-llm in target/release
    Llm,
    /// Build the VS Code extension as editors/vscode/eventlens.vsix
    Vsix,
    /// Set up, then build an archive of all programs, and an extension that carries them, in target/dist
    Dist,
    /// Run the benchmarks in tests/benches, or one of them
    Bench(bench::Options),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Setup => tools::libtorch(),
        Task::Test => checks::test(),
        Task::Lint => checks::lint(),
        Task::Trainer => shell::run(&mut tools::trainer_build()?),
        Task::Llm => llm::release(),
        Task::Vsix => editors::package(),
        Task::Dist => dist::build(),
        Task::Bench(options) => bench::measure(options),
    }
}
