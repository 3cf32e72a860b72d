//! `eventlens-llm`: runs one GGUF model for eventlens. `eventlens_llm_wire` describes what they say.

mod engine;
mod form;
mod native;
mod prompt;
mod template;
mod writer;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result, bail};
use eventlens_llm_wire::{Request, VERSION};
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;

use self::engine::Engine;

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("{error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if arguments == ["--version"] {
        return Ok(writeln!(io::stdout(), "eventlens-llm {}", env!("CARGO_PKG_VERSION"))?);
    }
    let [file, threads] = &arguments[..] else {
        bail!("usage: eventlens-llm MODEL.gguf THREADS\neventlens starts this program when it needs it.");
    };
    let threads = threads.to_string_lossy().parse().context("THREADS must be a number")?;
    let lines = input();
    native::log_errors_only();
    let backend = LlamaBackend::init()?;
    let Ok(model) = LlamaModel::load_from_file(&backend, file, &LlamaModelParams::default()) else {
        bail!("this is not a whole GGUF file of a model that llama.cpp knows");
    };
    let mut engine = Engine::new(&backend, &model, threads)?;
    let mut output = io::stdout().lock();
    writeln!(output, "{VERSION}")?;
    for line in lines {
        let requests: Vec<Request> = serde_json::from_str(&line).context("cannot read the requests")?;
        engine.answer(&requests, &mut |reply| Ok(writeln!(output, "{}", serde_json::to_string(&reply)?)?))?;
    }
    Ok(())
}

/// Once the input is closed nobody waits for an answer, so the program ends even in the middle of one.
fn input() -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)).ok();
        native::exit_at_once()
    });
    lines
}
