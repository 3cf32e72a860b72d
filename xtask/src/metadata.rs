//! What `cargo metadata` says.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use crate::shell::printed;

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub license: Option<String>,
    /// None for our own.
    pub source: Option<String>,
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
}

/// `metadata` is a `cargo metadata` command.
pub fn packages(metadata: &mut Command) -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    let json = printed(metadata.args(["--format-version", "1"]))?;
    Ok(serde_json::from_str::<Metadata>(&json)?.packages)
}
