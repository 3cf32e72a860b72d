//! The benchmarks in tests/benches.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Args;

use crate::shell::{cargo, run};
use crate::{baseline, llm, metadata, tools};

/// The benchmarks whose one argument is the folder of corpora. The rest have inputs of their own.
const NEEDING_DATA: [&str; 1] = ["pipeline"];

#[derive(Args)]
pub struct Options {
    /// The folder of corpora, for the benchmarks that need one when all are run
    #[arg(long, value_name = "DIR", conflicts_with = "name")]
    data: Option<PathBuf>,

    /// Its file's name, such as `pipeline` or `daemon` [default: all, one after another]
    name: Option<String>,

    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<String>,
}

pub fn measure(Options { data, name, arguments }: Options) -> Result<()> {
    let targets = metadata::packages(&mut cargo("metadata --no-deps"))?.into_iter().flat_map(|it| it.targets);
    let names = Vec::from_iter(targets.filter(|target| target.kind == ["bench"]).map(|target| target.name));
    let Some(name) = name else { return measure_all(&names, data.as_deref()) };
    ensure!(names.contains(&name), "{name} is none of the benchmarks: {}", names.join(", "));
    run(command(&name)?.args(arguments))
}

/// One that fails does not keep the rest from running.
fn measure_all(names: &[String], data: Option<&Path>) -> Result<()> {
    let data = data.map(std::path::absolute).transpose()?;
    if let Some(data) = &data {
        ensure!(data.is_dir(), "{} is not a folder", data.display());
    }
    let mut failed = Vec::new();
    for name in names.iter().map(String::as_str) {
        println!("\n== {name}");
        let needs_data = NEEDING_DATA.contains(&name);
        if needs_data && data.is_none() {
            eprintln!("note: {name} is left out, since it needs `--data DIR`");
            continue;
        }
        let argument = data.as_ref().filter(|_| needs_data);
        if let Err(error) = command(name).and_then(|mut command| run(command.args(argument))) {
            eprintln!("error: {error:#}");
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "these benchmarks failed: {}", failed.join(", "));
    Ok(())
}

/// Sets up what a benchmark needs. Further arguments go to the benchmark itself.
fn command(name: &str) -> Result<Command> {
    let mut command = cargo(&format!("bench --bench {name} --"));
    match name {
        "llm" | "generator" => llm::provide(&mut command, llm::Processor::This)?,
        "pipeline" => baseline::provide(&mut command)?,
        "training" => {
            run(&mut tools::trainer_build()?)?;
            baseline::provide(&mut command)?;
        }
        _ => {}
    }
    Ok(command)
}
