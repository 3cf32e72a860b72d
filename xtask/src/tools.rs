//! What the build and the tests need beyond Rust, installed into the ignored folder `.tools`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::shell::{command, root, run};

/// The version that `tch` was made for. `.cargo/config.toml` names the same folder.
const TORCH: &str = "2.11.0";

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

pub fn libtorch() -> Result<()> {
    let folder = format!("torch-{TORCH}");
    let is_ours = |path: std::ffi::OsString| Path::new(&path).starts_with(root().join(".tools"));
    if std::env::var_os("LIBTORCH").is_none_or(is_ours) {
        install_once(&folder, |draft| pip(draft, &format!("torch=={TORCH}")))?;
    }
    Ok(())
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
