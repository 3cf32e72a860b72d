//! Times `eventlens extract` with the generated aggregator against the grounded one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use serde_json::Value;

#[derive(Parser)]
struct Arguments {
    /// Reports of disasters and attacks: a folder or a collection
    #[arg(default_value = "examples/articles")]
    reports: PathBuf,

    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let reports = Arguments::parse().reports;
    // A first run may have to download and convert the models.
    extract(Path::new("examples/articles/quake.txt"), "generate")?;
    let ((grounded, frames), (generated, _)) =
        (extract(&reports, "grounded")?, extract(&reports, "generate")?);
    ensure!(frames > 0, "{} has no frames", reports.display());
    println!("{frames} frames: grounded {grounded:.1} s, generated {generated:.1} s");
    let extra = (generated - grounded) / frames as f64;
    println!("{:.1} times as long, or {extra:.2} s more a frame", generated / grounded);
    Ok(())
}

/// Seconds, and frames found.
fn extract(path: &Path, aggregator: &str) -> Result<(f64, usize)> {
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_eventlens"));
    let output =
        command.args(["extract", "--format", "jsonl", "--aggregator", aggregator]).arg(path).output()?;
    let seconds = started.elapsed().as_secs_f64();
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let documents = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    Ok((seconds, documents.flatten().filter_map(|it| it["frames"].as_array().map(Vec::len)).sum()))
}
