//! Training itself is tested with its own program. Here `eventlens` only has to find that program.
#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::program::{Folder, Outcome};

#[test]
fn train_hands_over_to_the_trainer_or_says_how_to_get_it() {
    let (folder, alone) = (Folder::with(&[]), tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    let program = alone.path().join("eventlens");
    std::fs::hard_link(env!("CARGO_BIN_EXE_eventlens"), &program).unwrap();
    let train = || {
        Outcome::of(
            Command::new(&program).args(["train", "a.toml", "-o", "b"]).env("PATH", folder.path()),
            "",
        )
    };
    train().fails_with("cargo xtask trainer");
    symlink("/bin/echo", folder.path().join("eventlens-train")).unwrap();
    assert_eq!(train().ok().stdout, "a.toml -o b\n");
}
