//! Runs the programs that are kept apart from this one for their large native libraries.

use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};

pub fn train(arguments: Vec<OsString>) -> Result<ExitCode> {
    let name = format!("eventlens-train{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|program| program.with_file_name(&name));
    let program = beside.ok().filter(|path| path.exists()).unwrap_or_else(|| name.clone().into());
    match hand_over(Command::new(&program).args(arguments)) {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(
            "training needs {name}, which is neither beside eventlens nor on PATH\n\
             help: run `cargo xtask trainer` in the eventlens source folder, and put its target/release on PATH"
        ),
        outcome => outcome.with_context(|| format!("cannot run {}", program.display())),
    }
}

/// Becomes the other program, so that a signal meant for this one reaches it.
#[cfg(unix)]
fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    Ok(if command.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
