//! What the build and the tests need beyond Rust, installed into the ignored folder `.tools`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{cargo, command, root, run, works};

/// The version that `tch` was made for. `.cargo/config.toml` names the same folder, and
/// daemon/src/cli/companion.rs the same version.
const TORCH: &str = "2.16.0";

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

pub fn libtorch() -> Result<()> {
    let is_ours = |path: OsString| Path::new(&path).starts_with(root().join(".tools"));
    if std::env::var_os("LIBTORCH").is_none_or(is_ours) {
        torch()?;
    }
    Ok(())
}

/// Installs libtorch, and gives the command that builds eventlens and eventlens-train in target/release.
pub fn trainer_build() -> Result<Command> {
    libtorch()?;
    Ok(cargo("build --locked --release --package eventlens --package eventlens-train"))
}

/// PyTorch, which has libtorch in it.
pub fn torch() -> Result<PathBuf> {
    install_once(&format!("torch-{TORCH}"), |draft| pip(draft, &format!("torch=={TORCH}")))
}

/// The folder `.tools/NAME`. `install` fills a draft first, so an interrupted one is never used.
pub fn install_once(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = root().join(".tools").join(name);
    if !folder.exists() {
        let draft = folder.with_added_extension("partial");
        std::fs::remove_dir_all(&draft).ok();
        std::fs::create_dir_all(&draft)?;
        install(&draft)?;
        std::fs::rename(draft, &folder)?;
    }
    Ok(folder)
}

pub fn pip(folder: &Path, packages: &str) -> Result<()> {
    run(command(PYTHON, &format!("-m pip install --no-compile {packages} --target")).arg(folder))
}

/// Installs conda-forge's packages, if there is micromamba. An environment cannot be moved, so a file in it
/// says that it is whole.
pub fn conda(folder: &Path, packages: &str) -> Result<()> {
    let installed = folder.join("installed");
    if std::fs::read_to_string(&installed).is_ok_and(|it| it == packages)
        || !works(&mut command("micromamba", "--version"))
    {
        return Ok(());
    }
    std::fs::remove_dir_all(folder).ok();
    let words = format!("create --yes --quiet --override-channels --channel conda-forge {packages} --prefix");
    run(command("micromamba", &words).arg(folder))?;
    Ok(std::fs::write(installed, packages)?)
}

/// Copies a file, or a folder with all that is in it.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return from.read_dir()?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(name))
        });
    }
    to.parent().map(std::fs::create_dir_all).transpose()?;
    // A program that is running cannot be written to.
    std::fs::remove_file(to).ok();
    std::fs::copy(from, to)
        .map(drop)
        .with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

/// PATH with a folder before the rest.
pub fn path_with(folder: &Path) -> OsString {
    let usual = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths([folder.into()].into_iter().chain(std::env::split_paths(&usual))).unwrap_or(usual)
}
