//! The command line. Results go to standard output, and everything else to standard error.

mod companion;
mod eval;
mod extract;
mod ontology;
mod output;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};
use eventlens_extractor::Model;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the events in files, folders or standard input
    Extract(extract::Options),
    /// Score a model on a labelled corpus
    Eval(eval::Options),
    /// List, show, check or draft ontologies
    #[command(subcommand)]
    Ontology(ontology::Command),
    /// Train a model from a recipe
    #[command(disable_help_flag = true)]
    Train {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct ModelChoice {
    /// A shipped model, or a folder that `eventlens train` wrote
    #[arg(long, value_name = "NAME|DIR", default_value = Model::DEFAULT)]
    model: String,
}

pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Extract(options) => extract::run(options),
        Command::Eval(options) => eval::run(options),
        Command::Ontology(command) => ontology::run(command),
        Command::Train { arguments } => companion::train(arguments),
        Command::Completions { shell } => completions(shell),
    };
    outcome.unwrap_or_else(|error| {
        // A reader such as `head` has all that it wants.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        report(format_args!("{error:#}"));
        ExitCode::FAILURE
    })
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
