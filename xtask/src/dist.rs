//! An archive and a VS Code package that work on other machines of this system and architecture.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::shell::{command, printed, root, run};
use crate::tools::{copy, install_once, pip};
use crate::{editors, licences, llm, tools};

const RUNTIME_PINS: &str = "models/extractor/src/runtime/requirements.txt";

/// The manual, and the files that it tells users to take.
const COMPANY: &str = "README.md CHANGELOG.md LICENSE docs examples editors/emacs editors/helix editors/neovim \
                       plugin-api/openrpc.json plugin-api/typescript";

pub fn build() -> Result<()> {
    let (host, output) = (printed(&mut command("rustc", "--print host-tuple"))?, root().join("target/dist"));
    let name = format!("eventlens-{}-{host}", env!("CARGO_PKG_VERSION"));
    let (programs, runtime) = (programs()?, runtime()?);

    fs::remove_dir_all(&output).ok();
    let (folder, bin) = (output.join(&name), output.join(&name).join("bin"));
    for program in programs {
        copy(&program, &bin.join(program.file_name().unwrap_or_default()))?;
    }
    copy(&library_in(&runtime)?, &bin.join(format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}")))?;
    // Beside the programs, so that they go wherever those do.
    for notice in ["LICENSE", "ThirdPartyNotices.txt"] {
        copy(&runtime.join(notice), &bin.join("licences/onnxruntime").join(notice))?;
    }
    copy(&root().join("LICENSE"), &bin.join("licences/eventlens.txt"))?;
    fs::write(bin.join("licences/crates.txt"), licences::of_crates(&host)?)?;
    for file in printed(&mut command("git", &format!("ls-files -- {COMPANY}")))?.lines() {
        copy(&root().join(file), &folder.join(file))?;
    }

    editors::package_with(&bin, &output.join(format!("{name}.vsix")))?;
    run(command("tar", &format!("-czf {name}.tar.gz {name}")).current_dir(&output))?;
    fs::remove_dir_all(folder)?;
    println!("{}.tar.gz\n{0}.vsix", output.join(name).display());
    Ok(())
}

fn programs() -> Result<[PathBuf; 3]> {
    let mut build = tools::trainer_build()?;
    // The first overrides a `target-cpu` in the user's settings. The second keeps our libtorch's path out.
    run(build
        .env("RUSTFLAGS", "")
        .env("EVENTLENS_DIST", "1")
        .env("CARGO_TARGET_DIR", root().join("target")))?;
    let built = |name| root().join(format!("target/release/{name}{EXE_SUFFIX}"));
    Ok([built("eventlens"), built("eventlens-train"), llm::build(llm::Processor::Any)?])
}

/// The package in the wheel that eventlens itself would fetch.
fn runtime() -> Result<PathBuf> {
    let pins = fs::read_to_string(root().join(RUNTIME_PINS))?;
    let version = pins.split_whitespace().find_map(|word| word.strip_prefix("onnxruntime=="));
    let name = format!("onnxruntime-{}", version.context("ONNX Runtime is not pinned")?);
    let words = format!("--no-deps --only-binary=:all: --python-version=3.12 --requirement {RUNTIME_PINS}");
    Ok(install_once(&name, |draft| pip(draft, &words))?.join("onnxruntime"))
}

fn library_in(runtime: &Path) -> Result<PathBuf> {
    let prefix = format!("{DLL_PREFIX}onnxruntime.");
    let mut files = runtime.join("capi").read_dir()?.flatten();
    let library = files.find(|file| file.file_name().to_string_lossy().starts_with(&prefix));
    Ok(library.context("the wheel of ONNX Runtime holds no library")?.path())
}
