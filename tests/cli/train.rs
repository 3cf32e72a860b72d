//! Training itself is tested with its own program. Here `eventlens` only has to find that program.
#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;
use std::process::Command;

use tempfile::TempDir;

use crate::program::{Folder, Outcome};

/// An `eventlens` with no trainer beside it, and a folder that is first on its PATH.
struct Alone(TempDir, Folder);

impl Alone {
    fn new() -> Self {
        let alone = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        std::fs::hard_link(env!("CARGO_BIN_EXE_eventlens"), alone.path().join("eventlens")).unwrap();
        Self(alone, Folder::with(&[]))
    }

    fn install(&self, name: &str, program: &str) {
        symlink(program, self.1.path().join(name)).unwrap();
    }

    fn train(&self, variables: &[(&str, &str)]) -> Outcome {
        let mut command = Command::new(self.0.path().join("eventlens"));
        command.args(["train", "a.toml", "-o", "b"]).current_dir(self.1.path()).env("PATH", self.1.path());
        command.env_remove("LIBTORCH").env_remove("LD_LIBRARY_PATH");
        Outcome::of(command.envs(variables.iter().copied()), "")
    }
}

#[test]
fn train_hands_over_to_the_trainer_or_says_how_to_get_it() {
    let alone = Alone::new();
    alone.train(&[]).fails_with("cargo xtask trainer").fails_with("cargo install --git");
    alone.install("eventlens-train", "/bin/echo");
    assert_eq!(alone.train(&[]).ok().stdout, "a.toml -o b\n");
}

#[test]
fn the_trainer_of_an_archive_gets_the_users_libtorch() {
    let alone = Alone::new();
    alone.install("eventlens-train", concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/trainer.sh"));
    alone.train(&[]).fails_with("libtorch_cpu.so").fails_with("pip install torch==");
    assert_eq!(alone.train(&[("LIBTORCH", "/opt/torch")]).ok().stdout, "a.toml -o b\n");

    let python = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    alone.install("python3", String::from_utf8(python.stdout).unwrap().trim());
    let with_torch = |version: &str| {
        let about = format!("Metadata-Version: 2.1\nName: torch\nVersion: {version}\n");
        alone.1.write(&format!("{version}/torch-{version}.dist-info/METADATA"), about);
        alone.train(&[("PYTHONPATH", version)])
    };
    with_torch("2.4.0").fails_with("pip install torch==2.16.0");
    assert_eq!(with_torch("2.16.0+cpu").ok().stdout, "a.toml -o b\n");
}
