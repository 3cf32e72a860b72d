//! Runs `eventlens-train`, which is kept apart from this program for its large native library.

use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};
use eventlens_network::files::cache::variable;

/// The version that the trainer is linked with. xtask/src/tools.rs installs the same.
const TORCH: &str = "2.16.0";

const LIBRARY_PATH: &str = match (cfg!(windows), cfg!(target_os = "macos")) {
    (true, _) => "PATH",
    (_, true) => "DYLD_LIBRARY_PATH",
    _ => "LD_LIBRARY_PATH",
};

/// Prints where Python's torch is, if it has the given version. The current folder holds the user's
/// documents, so it is first taken off the import path.
const FIND_TORCH: &str = "\
import sys
sys.path[:] = filter(None, sys.path)
from importlib.metadata import distribution
torch = distribution('torch')
if torch.version.split('+')[0] == sys.argv[1]:
    print(torch.locate_file('torch'))";

pub fn train(arguments: Vec<OsString>) -> Result<ExitCode> {
    hand_over(trainer()?.args(arguments)).context("cannot run eventlens-train")
}

/// A command that starts. One built here knows its libtorch, and one from an archive is told of the user's.
pub fn trainer() -> Result<Command> {
    let name = format!("eventlens-train{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|program| program.with_file_name(&name));
    let program = beside.ok().filter(|path| path.exists()).unwrap_or_else(|| name.into());
    if why_not_start(Command::new(&program))?.is_none() {
        return Ok(Command::new(&program));
    }
    let libtorch = variable("LIBTORCH").or_else(torch_of_python);
    let command = || with_libtorch(&program, libtorch.as_deref());
    match why_not_start(command()?)? {
        None => command(),
        Some(cause) => bail!(
            "eventlens-train does not start, and it needs libtorch {TORCH}: {cause}\n\
             help: run `pip install torch=={TORCH}`, or set LIBTORCH to that version's folder, which holds `lib`"
        ),
    }
}

fn why_not_start(mut trainer: Command) -> Result<Option<String>> {
    match trainer.arg("--version").output() {
        Ok(output) if output.status.success() => Ok(None),
        Ok(output) if output.stderr.is_empty() => Ok(Some(output.status.to_string())),
        Ok(output) => Ok(Some(String::from_utf8_lossy(&output.stderr).trim().into())),
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(
            "training needs eventlens-train, which is neither beside eventlens nor on PATH\n\
             help: run `cargo xtask trainer` in a clone of the eventlens repository, and put its target/release on PATH\n\
             help: or, with LIBTORCH set to libtorch {TORCH}, repeat your `cargo install --git` for the package eventlens-train"
        ),
        Err(error) => Err(error).with_context(|| format!("cannot run {}", trainer.get_program().display())),
    }
}

fn torch_of_python() -> Option<PathBuf> {
    let python = if cfg!(windows) { "python" } else { "python3" };
    let printed = Command::new(python).args(["-c", FIND_TORCH, TORCH]).output().ok()?.stdout;
    Some(String::from_utf8(printed).ok()?.lines().next()?.into())
}

fn with_libtorch(program: &Path, libtorch: Option<&Path>) -> Result<Command> {
    let usual = variable(LIBRARY_PATH);
    let folders =
        libtorch.map(|it| it.join("lib")).into_iter().chain(usual.iter().flat_map(env::split_paths));
    let mut command = Command::new(program);
    command.env(LIBRARY_PATH, env::join_paths(folders)?);
    Ok(command)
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
