//! Which files a run reads, and which it may replace.

use crate::program::Folder;

const BOMB: &str = "A bomb killed three soldiers in Kabul on Monday.";

fn ids(jsonl: &str) -> Vec<String> {
    let id = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["id"].as_str().unwrap().replace('\\', "/")
    };
    jsonl.lines().map(id).collect()
}

#[test]
fn a_folder_with_nothing_to_read_is_an_error() {
    let folder = Folder::with(&[("photos/a.png", "")]);
    std::fs::create_dir(folder.path().join("empty")).unwrap();
    folder.run("extract empty").fails_with("empty: this folder has no documents to read");
    folder.run("extract photos").fails_with("no documents to read").fails_with("a.png");
}

#[test]
fn skipped_files_are_named() {
    let files = [("in/a.txt", BOMB), ("in/b.xlsx", ""), ("in/draft.txt", BOMB), ("in/.ignore", "draft*")];
    let outcome = Folder::with(&files).run("extract in --format jsonl").ok();
    assert_eq!(ids(&outcome.stdout), ["in/a.txt"]);
    let notes = outcome.stderr.replace('\\', "/");
    assert!(
        notes.contains("does not read: in/b.xlsx\n") && notes.contains(".ignore file: in/draft.txt\n"),
        "{notes}"
    );
}

#[test]
fn an_ignore_file_above_the_named_paths_has_no_say() {
    let files = [(".git/HEAD", ""), (".gitignore", "data/\n*.txt"), ("data/a.txt", BOMB), ("b.txt", BOMB)];
    assert_eq!(
        ids(&Folder::with(&files).run("extract data b.txt --format jsonl").ok().stdout),
        ["data/a.txt", "b.txt"]
    );
}

#[test]
fn results_in_an_input_folder_are_never_read() {
    let folder = Folder::with(&[("in/a.txt", BOMB)]);
    for output in
        ["out.txt", "out.csv", "out.html", "out --format brat", "out.jsonl --with-text", "out.jsonl"]
    {
        folder.run(&format!("extract in --output in/{output}")).ok();
    }
    assert_eq!(ids(&folder.read("in/out.jsonl")), ["in/a.txt"]);

    let redirected = std::fs::File::create(folder.path().join("in/z.jsonl")).unwrap();
    let run = folder.command("extract in --format jsonl --with-text").stdout(redirected).output().unwrap();
    assert!(run.status.success() && String::from_utf8(run.stderr).unwrap().contains("written by eventlens"));
    assert_eq!(ids(&folder.read("in/z.jsonl")), ["in/a.txt"]);
}

#[test]
fn the_output_never_replaces_an_input() {
    let folder = Folder::with(&[("in/a.txt", BOMB), ("in/b.txt", BOMB)]);
    for arguments in ["in -o in/a.txt", "in/a.txt -o in/../in/a.txt", "in -o in --format brat"] {
        folder.run(&format!("extract {arguments}")).fails_with("a.txt is an input");
    }
    assert_eq!(folder.read("in/a.txt"), BOMB);
}

#[test]
fn a_run_in_which_everything_fails_keeps_the_last_results() {
    let folder = Folder::with(&[("a.pdf", "no"), ("out.csv", "earlier")]);
    folder.run("extract a.pdf lost.txt --output out.csv").fails_with("lost.txt");
    folder.run("extract a.pdf --output new --format brat").fails_with("a.pdf");
    assert_eq!(folder.read("out.csv"), "earlier");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
