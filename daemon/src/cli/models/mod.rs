//! `eventlens models fetch` and `eventlens doctor`. Both try the same things, but the doctor may make none of them.

mod needs;

use std::io::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use clap::Subcommand;
use eventlens_network::files::cache;

use self::needs::Need;
pub use self::needs::Wanted;
use super::Failures;

const OK: Style = AnsiColor::Green.on_default().bold();
const MISSING: Style = AnsiColor::Red.on_default().bold();
const OPTIONAL: Style = AnsiColor::Cyan.on_default().bold();

#[derive(Subcommand)]
pub enum Command {
    /// Download and prepare ONNX Runtime and the models, so that no network is needed later
    Fetch(Wanted),
}

pub fn run(Command::Fetch(wanted): Command) -> Result<ExitCode> {
    let mut failures = Failures::default();
    for need in wanted.needs()?.iter().filter(|need| need.is_required) {
        match need.meet() {
            Ok(state) => show(OK, "ok", need, &state)?,
            Err(error) => failures.report(format_args!("{}: {error:#}", need.name)),
        }
    }
    failures.exit_code()
}

pub fn doctor(wanted: Wanted) -> Result<ExitCode> {
    cache::make_nothing();
    let mut is_whole = true;
    for need in wanted.needs()? {
        match need.meet() {
            Ok(state) => show(OK, "ok", &need, &state)?,
            Err(error) => {
                let (style, verdict) =
                    if need.is_required { (MISSING, "missing") } else { (OPTIONAL, "optional") };
                show(style, verdict, &need, &need.advise(&error))?;
                is_whole &= !need.is_required;
            }
        }
    }
    Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn show(style: Style, verdict: &str, need: &Need, state: &str) -> std::io::Result<()> {
    const WIDTH: usize = 10;
    let state = state.replace('\n', &format!("\n{:WIDTH$}", ""));
    writeln!(anstream::stdout(), "{style}{verdict:WIDTH$}{style:#}{}: {state}", need.name)
}
