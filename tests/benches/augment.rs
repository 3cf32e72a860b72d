//! Times the whole `eventlens augment` process with each strategy that needs no model.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;

#[derive(Parser)]
struct Arguments {
    /// A labelled corpus, such as RAMS train
    #[arg(default_value = "models/recipes/data/briefs-train.jsonl")]
    corpus: PathBuf,

    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let corpus = Arguments::parse().corpus;
    for strategy in ["swap-plain", "swap-verbose", "coref-random", "coref-meaningful"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_eventlens"));
        command.args(["augment", "--strategy", strategy]).arg(&corpus).stdout(Stdio::null());
        let started = Instant::now();
        let output = command.output()?;
        let (time, report) = (started.elapsed(), String::from_utf8_lossy(&output.stderr));
        ensure!(output.status.success(), "{report}");
        println!("{strategy:16}  {time:8.2?}  {}", report.trim());
    }
    Ok(())
}
