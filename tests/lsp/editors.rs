//! The plugins in the real editors. `cargo xtask test` installs those, and then runs these tests.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::editor::Desk;
use crate::{BOMB, eventually};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A program that finds `eventlens` and the editors on its PATH, and none of the user's settings.
fn command(desk: &Desk, program: &str) -> Command {
    let built = Path::new(env!("CARGO_BIN_EXE_eventlens")).parent().unwrap();
    let usual = std::env::var_os("PATH").unwrap();
    let folders =
        [built.into(), root().join(".tools/editors/bin")].into_iter().chain(std::env::split_paths(&usual));
    let mut command = desk.command(program);
    command
        .env("PATH", std::env::join_paths(folders).unwrap())
        .env("REPOSITORY", root())
        .stdin(Stdio::null());
    for kind in ["CONFIG", "STATE"] {
        command.env(format!("XDG_{kind}_HOME"), settings(desk));
    }
    command
}

fn settings(desk: &Desk) -> PathBuf {
    desk.path("").with_file_name("settings")
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{said}");
    said
}

#[test]
#[ignore = "needs Neovim"]
fn neovim() {
    let desk = Desk::with(&[
        ("a.txt", &format!("😀 {BOMB}\n")),
        ("b.txt", "Él says a flood killed five farmers in Herat."),
    ]);
    succeed(
        command(&desk, "nvim")
            .args(["--clean", "--headless", "-l"])
            .arg(root().join("tests/editors/neovim.lua")),
    );
}

#[test]
#[ignore = "needs code-server, Chromium and the packaged extension"]
fn vscode() {
    let desk = Desk::with(&[("a.txt", &format!("{BOMB}\n"))]);
    std::fs::copy(root().join("tests/fixtures/formats/chromium.pdf"), desk.path("quake.pdf")).unwrap();
    std::fs::copy(root().join("tests/fixtures/formats/libreoffice.docx"), desk.path("quake.docx")).unwrap();
    succeed(
        command(&desk, "node")
            .env("EVENTLENS", env!("CARGO_BIN_EXE_eventlens"))
            .arg(root().join("tests/editors/vscode.mjs")),
    );
}

#[test]
#[ignore = "needs Emacs with Eglot"]
fn emacs() {
    let desk = Desk::with(&[("a.txt", &format!("😀 {BOMB}\n"))]);
    succeed(command(&desk, "emacs").args(["--batch", "--load"]).arg(root().join("tests/editors/emacs.el")));
}

#[test]
#[ignore = "needs Helix and tmux"]
fn helix() {
    let desk = Desk::with(&[("a.txt", &format!("{BOMB}\n"))]);
    std::fs::create_dir_all(settings(&desk).join("helix")).unwrap();
    std::fs::copy(root().join("editors/helix/languages.toml"), settings(&desk).join("helix/languages.toml"))
        .unwrap();
    let terminal = Terminal(&desk);
    terminal.run(&["new-session", "-d", "-x", "140", "-y", "30", "hx --log /dev/null a.txt"]);
    terminal.press_and_see(&[], "A bomb killed");
    terminal.press_and_see(&["f", "k", ";"], "life.die");
    terminal.press_and_see(&["Space", "a"], "Reject life.die");
    terminal.press_and_see(&["Down", "Enter"], "");
    eventually(|| desk.run("corrections").contains("reject life.die"));
    eventually(|| !terminal.run(&["capture-pane", "-p"]).contains("life.die"));
}

/// A tmux server of the test's own.
struct Terminal<'a>(&'a Desk);

impl Terminal<'_> {
    fn tmux(&self) -> Command {
        let mut tmux = command(self.0, "tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(settings(self.0).join("tmux"));
        tmux
    }

    fn run(&self, words: &[&str]) -> String {
        succeed(self.tmux().args(words))
    }

    fn press_and_see(&self, keys: &[&str], text: &str) {
        keys.iter().for_each(|key| drop(self.run(&["send-keys", &key.replace(';', "\\;")])));
        eventually(|| self.run(&["capture-pane", "-p"]).contains(text));
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux().arg("kill-server").output().ok();
    }
}
