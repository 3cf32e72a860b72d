//! Times the whole `eventlens extract` process on a folder of articles.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use eventlens_events::Document;
use eventlens_extractor::Model;
use eventlens_network::input::{Text, Vocabulary};
use serde_json::Value;

#[derive(Parser)]
struct Arguments {
    /// A folder of plain-text articles
    #[arg(default_value = "examples")]
    folder: PathBuf,

    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Default)]
struct Run {
    first_result: Duration,
    whole: Duration,
    peak_kilobytes: Option<u64>,
    documents: Vec<Value>,
}

fn main() -> Result<()> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let folder = Arguments::parse().folder;
    // A first run may have to download and export the model.
    extract(Path::new("examples/quake.txt"))?;
    let Run { first_result, whole, peak_kilobytes, documents } = extract(&folder)?;

    let vocabulary = Vocabulary::read(&Model::open(Model::DEFAULT)?.manifest.base.fetch()?.tokenizer)?;
    let (mut tokens, mut events) = (0, 0);
    for document in &documents {
        let text = document["text"].as_str().context("a result has no text")?;
        tokens += Text::new(&Document::new(text), &vocabulary)?.piece_count();
        events += document["events"].as_array().map_or(0, Vec::len);
    }
    let rate = |count: usize| count as f64 / whole.as_secs_f64();
    println!("{} articles, {tokens} tokens, {events} events in {whole:.1?}", documents.len());
    println!("{:.2} articles a second, {:.0} tokens a second", rate(documents.len()), rate(tokens));
    println!("first result after {first_result:.2?}");
    if let Some(kilobytes) = peak_kilobytes {
        println!("peak memory {} MB", kilobytes * 1024 / 1_000_000);
    }
    Ok(())
}

fn extract(path: &Path) -> Result<Run> {
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_eventlens"));
    command.args(["extract", "--format", "jsonl", "--with-text"]).arg(path);
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut run = Run::default();
    for line in BufReader::new(child.stdout.take().context("no output")?).lines() {
        if run.documents.is_empty() {
            run.first_result = started.elapsed();
        }
        run.documents.push(serde_json::from_str(&line?)?);
        run.peak_kilobytes = run.peak_kilobytes.max(peak_kilobytes(child.id()));
    }
    ensure!(child.wait()?.success(), "eventlens extract failed");
    Ok(Run { whole: started.elapsed(), ..run })
}

/// The most resident memory that a process has had, where the system is Linux.
fn peak_kilobytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
