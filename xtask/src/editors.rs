//! The editors that the plugins are tested in, and the VS Code package.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::node::{npm, packages};
use crate::shell::{self, cargo, command, root, run};
use crate::tools::{conda, copy, path_with};

const FROM_CONDA_FORGE: &str = "nvim=0.12 helix=25.07 code-server=4.114 selene=0.29";
const EXTENSION: &str = "editors/vscode";
/// editors/vscode/src/server.ts looks here.
const CARRIED: &str = "editors/vscode/dist/bin";

/// Builds editors/vscode/eventlens.vsix, which needs eventlens on PATH.
pub fn package() -> Result<()> {
    run(packaging()?.arg("eventlens.vsix"))
}

/// Builds one for this platform alone, which carries the programs in `bin`.
pub fn package_with(bin: &Path, vsix: &Path) -> Result<()> {
    let system = OS.replace("macos", "darwin").replace("windows", "win32");
    let processor = ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
    let mut packaging = packaging()?;
    copy(bin, &root().join(CARRIED))?;
    run(packaging.arg(vsix).args(["--target", &format!("{system}-{processor}")]))
}

/// The command's next argument is the file to write.
fn packaging() -> Result<Command> {
    packages(EXTENSION)?;
    fs::remove_dir_all(root().join(CARRIED)).ok();
    let mut npm = npm("run package -- --out");
    npm.current_dir(root().join(EXTENSION));
    Ok(npm)
}

pub fn lint() -> Result<()> {
    install()?;
    packages(EXTENSION)?;
    run(npm("run check").current_dir(root().join(EXTENSION)))?;
    if !works("selene --version") {
        return leave_out("Lua's lint", "selene", true);
    }
    run(program("selene --config editors/neovim/selene.toml editors/neovim tests/editors")
        .current_dir(root()))
}

/// Without micromamba, the editors on PATH are used.
pub fn test() -> Result<()> {
    install()?;
    package()?;
    let tests = [
        ("neovim", "nvim --version", true),
        ("vscode", "code-server --version", true),
        ("helix", "hx --version; tmux -V", false),
        ("emacs", "emacs --batch --funcall package-initialize --load eglot", false),
    ];
    let mut cargo = cargo("test --locked --workspace --test lsp -- --ignored --test-threads 1 editors::");
    for (name, checks, is_required) in tests {
        if !checks.split(';').all(works) {
            leave_out(&format!("the {name} test"), checks, is_required)?;
            cargo.args(["--skip", name]);
        }
    }
    run(&mut cargo)
}

fn folder() -> PathBuf {
    root().join(".tools/editors")
}

fn install() -> Result<()> {
    conda(&folder(), FROM_CONDA_FORGE)
}

/// A command line whose program may be one of those installed here.
fn program(line: &str) -> Command {
    let (name, words) = line.trim().split_once(' ').unwrap_or((line, ""));
    let mut command = command(name, words);
    command.env("PATH", path_with(&folder().join("bin")));
    // code-server would write its settings into the user's own folder.
    command.env("XDG_CONFIG_HOME", folder().join("settings"));
    command
}

fn works(line: &str) -> bool {
    shell::works(&mut program(line))
}

/// What has been installed here must work.
fn leave_out(what: &str, needs: &str, is_installed_here: bool) -> Result<()> {
    ensure!(!(is_installed_here && folder().join("installed").exists()), "`{needs}` fails");
    eprintln!("note: {what} is left out, since `{needs}` fails");
    Ok(())
}
