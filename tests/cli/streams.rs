//! Pipes, terminals and memory.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::program::Folder;

const BOMB: &str = "A bomb killed three soldiers in Kabul on Monday.";

#[test]
fn a_pipe_that_closes_early_ends_the_run_quietly() {
    let folder = Folder::with(&[]);
    for format in ["text", "jsonl", "csv", "html"] {
        let mut command = folder.command(&format!("extract - --format {format}"));
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::spawn(move || while writeln!(stdin, "{}", json!({"text": BOMB})).is_ok() {});
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let outcome = child.wait_with_output().unwrap();
        assert!(outcome.status.success() && outcome.stderr.is_empty(), "{format}: {outcome:?}");
    }
}

#[test]
fn standard_input_is_a_filter_that_answers_at_once_in_order_and_keeps_no_state() {
    let folder = Folder::with(&[]);
    let mut command = folder.command("extract - --format jsonl");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut next = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    let short = json!({"id": "short", "text": BOMB});
    writeln!(stdin, "{short}").unwrap();
    let first = next();
    let long = json!({"id": "long", "text": "Police arrested two men in Lagos. ".repeat(20)});
    writeln!(stdin, "{long}\n{short}").unwrap();
    assert_eq!((next()["id"].as_str(), next()), (Some("long"), first));
    drop(stdin);
    assert!(child.wait().unwrap().success());
    // Not even the daemon's home, which would be in this folder, was made.
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_progress_and_colour_unless_it_declines() {
    let folder = Folder::with(&[("a.txt", BOMB)]);
    let on_terminal = |no_color: &str| {
        let mut command = std::process::Command::new("python3");
        command.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", env!("CARGO_BIN_EXE_eventlens")]);
        command
            .args(["extract", "a.txt"])
            .current_dir(folder.path())
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color);
        String::from_utf8(command.stdin(Stdio::null()).output().unwrap().stdout).unwrap()
    };
    let has_colour = |screen: &str| {
        screen
            .split("\x1b[")
            .skip(1)
            .any(|code| code.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('m'))
    };
    let (coloured, plain) = (on_terminal(""), on_terminal("1"));
    assert!(coloured.contains("% ") && has_colour(&coloured), "{coloured:?}");
    assert!(plain.contains("life.die") && !has_colour(&plain), "{plain:?}");
    assert_eq!(folder.run("extract a.txt").ok().stderr, "");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Folder::with(&[]).run(&format!("completions {shell}")).ok().stdout.contains("text-column"));
    }
}

/// With its trigger given, the whole text is split and encoded, but the model reads only its end.
#[cfg(target_os = "linux")]
#[test]
fn a_text_of_20_megabytes_needs_well_under_a_gigabyte() {
    let text = "The shelves of the old library, she said, are made of pale oak.\n\n".repeat(325_000) + BOMB;
    let trigger = json!({"start": text.len() - 41, "end": text.len() - 35});
    let folder = Folder::with(&[("a.txt", BOMB)]);
    // A first run also exports the model, which is not what is measured.
    folder.run("extract a.txt").ok();
    let mut command = folder.command("extract - --format jsonl");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let record = json!({"text": text, "events": [{"type": "life.die", "trigger": trigger}]});
    stdin.write_all(format!("{record}\n").as_bytes()).unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    drop(stdin);
    assert!(child.wait().unwrap().success());
    assert_eq!(serde_json::from_str::<Value>(&line).unwrap()["events"][0]["trigger"]["text"], "killed");
    let peak: usize =
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
    assert!(text.len() > 20 << 20 && peak < 700_000, "{peak} kB");
}
