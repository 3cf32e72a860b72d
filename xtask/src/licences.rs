//! The licences of the crates that eventlens is built from: checking them, and passing them on.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::shell::{cargo, command, root, run, works};
use crate::tools::{conda, path_with};
use crate::{llm, metadata};

const FROM_CONDA_FORGE: &str = "cargo-deny=0.19.0";
const WORKSPACES: [&str; 2] = [".", llm::FOLDER];

/// A crate keeps the licence of a library that it bundles, such as llama.cpp, in that library's folder.
const DEPTH: usize = 2;

/// Advisories are not checked, since they come from the network and change while the code does not.
pub fn lint() -> Result<()> {
    let folder = root().join(".tools/deny");
    conda(&folder, FROM_CONDA_FORGE)?;
    let deny = |words: &str| {
        let mut deny = command("cargo-deny", words);
        deny.env("PATH", path_with(&folder.join("bin")));
        deny
    };
    if !works(&mut deny("--version")) {
        eprintln!("note: deny.toml is not checked, since there is neither cargo-deny nor micromamba");
        return Ok(());
    }
    for workspace in WORKSPACES {
        let check = "check --config deny.toml --allow license-not-encountered --allow unused-wrapper";
        run(&mut deny(&format!(
            "--locked --workspace --manifest-path {workspace}/Cargo.toml {check} licenses bans sources"
        )))?;
    }
    Ok(())
}

/// Each crate's terms, and then each licence text once, under the crates that come with it.
pub fn of_crates(host: &str) -> Result<String> {
    let (mut terms, mut texts) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for workspace in WORKSPACES {
        let mut metadata = cargo(&format!("metadata --locked --filter-platform {host}"));
        let packages = metadata::packages(metadata.current_dir(root().join(workspace)))?;
        for package in packages.into_iter().filter(|package| package.source.is_some()) {
            let name = format!("{} {}", package.name, package.version);
            terms.insert(format!("{name}: {}\n", package.license.as_deref().unwrap_or("see below")));
            for file in notices_in(&package.manifest_path.with_file_name(""), DEPTH)? {
                let text = String::from_utf8_lossy(&fs::read(file)?).trim().to_owned();
                texts.entry(text).or_default().insert(name.clone());
            }
        }
    }
    let texts = texts.into_iter().map(|(text, names)| {
        format!("\n{}\n{}\n\n{text}\n", "=".repeat(80), Vec::from_iter(names).join(", "))
    });
    Ok(terms.into_iter().chain(texts).collect())
}

fn notices_in(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    let mut notices = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_uppercase());
        if path.is_dir() {
            if depth > 0 {
                notices.extend(notices_in(&path, depth - 1)?);
            }
        } else if ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start)) {
            notices.push(path);
        }
    }
    Ok(notices)
}
