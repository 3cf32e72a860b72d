//! The command line. Results go to standard output, and everything else to standard error.

mod aggregator;
mod augment;
mod companion;
mod corrections;
mod daemon;
mod eval;
mod extract;
mod incidents;
mod lsp;
mod models;
mod ontology;
mod output;
mod period;
mod query;
mod questions;
mod status;
mod watch;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the events and frames in files, folders or standard input
    Extract(extract::Options),
    /// Keep folders indexed, now and after restarts
    Watch(watch::Options),
    /// Stop watching folders, and take their files out of the index
    Unwatch {
        #[arg(required = true, value_name = "DIR")]
        folders: Vec<std::path::PathBuf>,
    },
    /// Search the events of the watched folders
    Query(query::Options),
    /// Make a table with one row an incident, however many documents report it
    Incidents(incidents::Options),
    /// Show the daemon's folders, queue, failed files and model
    Status(status::Options),
    /// Start the daemon unless it is running, and print its socket's path
    Start,
    /// Stop the daemon; its folders stay on its list
    Stop,
    /// Run the daemon in the foreground, or a private one for a plugin host
    Serve(daemon::ServeOptions),
    /// Run the language server for an editor, on standard input and output
    Lsp(lsp::Options),
    /// List or undo the corrections of events and incidents
    Corrections(corrections::Options),
    /// Score a model on a labelled corpus
    Eval(eval::Options),
    /// Make more training records from a labelled corpus
    Augment(augment::Options),
    /// Score a language model that is only prompted, zero-shot or few-shot
    Baseline(eval::baseline::Options),
    /// List, show, check or draft ontologies
    #[command(subcommand)]
    Ontology(ontology::Command),
    /// Write a corpus's arguments as questions and answers, in SQuAD 2 JSON
    Questions(questions::Options),
    /// Train a model from a recipe
    #[command(disable_help_flag = true)]
    Train {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
    /// Prepare this machine to work offline
    #[command(subcommand)]
    Models(models::Command),
    /// Say what is missing and how to get it, and download nothing
    Doctor(models::Wanted),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone, Default)]
struct ModelChoice {
    /// A shipped model, or a folder that `eventlens train` wrote, for every document
    /// [default: english, and multilingual for Hindi and Bengali]
    #[arg(long, value_name = "NAME|DIR")]
    model: Option<String>,
}

pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Extract(options) => extract::run(options),
        Command::Watch(options) => watch::run(options),
        Command::Unwatch { folders } => watch::unwatch(folders),
        Command::Query(options) => query::run(options),
        Command::Incidents(options) => incidents::run(options),
        Command::Status(options) => status::run(options),
        Command::Start => daemon::start(),
        Command::Stop => daemon::stop(),
        Command::Serve(options) => daemon::serve(options),
        Command::Lsp(options) => lsp::run(options),
        Command::Corrections(options) => corrections::run(options),
        Command::Eval(options) => eval::run(options),
        Command::Augment(options) => augment::run(options),
        Command::Baseline(options) => eval::baseline::run(options),
        Command::Ontology(command) => ontology::run(command),
        Command::Questions(options) => questions::run(options),
        Command::Train { arguments } => companion::train(arguments),
        Command::Models(command) => models::run(command),
        Command::Doctor(wanted) => models::doctor(wanted),
        Command::Completions { shell } => completions(shell),
    };
    outcome.unwrap_or_else(|error| {
        // A reader such as `head` has all that it wants.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            exit_at_once(0);
        }
        report(format_args!("{error:#}"));
        exit_at_once(1)
    })
}

/// Other threads may still be in ONNX Runtime, whose static data an ordinary exit destroys under them.
#[expect(unsafe_code)]
fn exit_at_once(status: i32) -> ! {
    io::stdout().flush().ok();
    // SAFETY: it ends the process and runs no other code.
    unsafe { libc::_exit(status) }
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "eventlens", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

fn report(error: impl Display) {
    const ERROR: Style = AnsiColor::Red.on_default().bold();
    anstream::eprintln!("{ERROR}error{ERROR:#}: {error}");
}

/// Inputs that failed while the rest went on.
#[derive(Default)]
struct Failures(usize);

impl Failures {
    fn report(&mut self, error: impl Display) {
        report(error);
        self.0 += 1;
    }

    fn exit_code(self) -> Result<ExitCode> {
        Ok(if self.0 == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
