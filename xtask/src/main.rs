//! `cargo xtask`: set-up, checks and benchmarks.

mod baseline;
mod checks;
mod editors;
mod hosts;
mod llm;
mod node;
mod shell;
mod tools;

use anyhow::Result;
use clap::Parser;

use self::shell::cargo;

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
    /// Run one of the benchmarks in tests/benches
    Bench {
        /// Its file's name, such as `pipeline` or `daemon`
        name: String,
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<String>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Setup => tools::libtorch(),
        Task::Test => checks::test(),
        Task::Lint => checks::lint(),
        Task::Trainer => {
            tools::libtorch()?;
            shell::run(&mut cargo("build --release --package eventlens --package eventlens-train"))
        }
        Task::Llm => llm::release(),
        Task::Vsix => editors::package(),
        Task::Bench { name, arguments } => {
            let mut bench = cargo("bench --bench");
            if name == "llm" || name == "generator" {
                llm::provide(&mut bench, llm::Processor::This)?;
            }
            if name == "pipeline" || name == "training" {
                baseline::provide(&mut bench)?;
            }
            shell::run(bench.arg(name).arg("--").args(arguments))
        }
    }
}
