//! The speed of eventlens-llm beside llama.cpp's own `llama-bench`, on one file with the same threads.
//!
//! `cargo xtask bench llm [MODEL.gguf]`

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use eventlens_llm_client::{Failure, Llm, Options, Request, gguf};
use serde_json::Value;

const READ: usize = 512;
const WRITTEN: usize = 64;
const ROUNDS: u32 = 3;

fn main() -> Result<()> {
    let file = match std::env::args().skip(1).find(|argument| argument != "--bench") {
        Some(file) => PathBuf::from(file),
        None => gguf::convert_named("HuggingFaceTB/SmolLM2-135M-Instruct")?,
    };
    let threads = std::thread::available_parallelism()?.get().min(8) as u16;
    let options = Options { llm_threads: NonZeroU16::new(threads), ..Options::default() };
    let llm = options.open_uncached(&file.to_string_lossy())?;
    llm.generate(&[Request::new("Hello", 1)])?;

    let [their_reading, their_writing] = llama_bench(&file, threads)?;
    let reading = speed(&llm, READ, |round| vec![pattern(round, READ, 0)])?;
    // Only the first round reads this prompt, and the best round counts.
    let endless = pattern(2, 64, WRITTEN);
    let writing = speed(&llm, WRITTEN, |_| vec![endless.clone()])?;
    let together = speed(&llm, 8 * WRITTEN, |_| vec![endless.clone(); 8])?;
    let shared =
        speed(&llm, 8 * READ, |round| (0..8).map(|it| pattern(100 + round, READ - it, 0)).collect())?;
    println!("tokens a second, best of {ROUNDS}, {threads} threads   eventlens-llm  llama-bench  ratio");
    for (what, ours, theirs) in [
        ("reading one prompt", reading, their_reading),
        ("reading eight with a shared prefix", shared, their_reading),
        ("writing one answer", writing, their_writing),
        ("writing eight answers", together, their_writing),
    ] {
        println!("{what:39} {ours:13.0} {theirs:12.0} {:6.2}", ours / theirs);
    }
    Ok(())
}

/// Two tokens in turn, which a model goes on repeating. Each number gives another pair.
fn pattern(number: u32, length: usize, max_tokens: usize) -> Request {
    Request::from_pieces([1000 + number, 2000].into_iter().cycle().take(length).collect(), max_tokens)
}

fn speed(llm: &Llm, tokens: usize, requests: impl Fn(u32) -> Vec<Request>) -> Result<f64> {
    (0..ROUNDS).try_fold(0.0, |best: f64, round| {
        let started = Instant::now();
        let outcomes = llm.generate(&requests(round))?;
        ensure!(
            outcomes.iter().all(|it| *it == Err(Failure::Unfinished)),
            "the model stopped early: {outcomes:?}"
        );
        Ok(best.max(tokens as f64 / started.elapsed().as_secs_f64()))
    })
}

/// Its speeds of reading and of writing.
fn llama_bench(file: &Path, threads: u16) -> Result<[f64; 2]> {
    let words = format!("-o json -t {threads} -p {READ} -n {WRITTEN} -r {ROUNDS} -m");
    let output = Command::new("llama-bench").args(words.split(' ')).arg(file).output();
    let output = output.context("this needs llama.cpp's llama-bench on PATH")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let rows: [Value; 2] = serde_json::from_slice(&output.stdout)?;
    Ok(rows.map(|row| {
        row["samples_ts"].as_array().into_iter().flatten().filter_map(Value::as_f64).fold(0.0, f64::max)
    }))
}
