//! `eventlens models fetch` and `eventlens doctor`.

use std::process::Command;

use crate::program::{Folder, Outcome};

fn offline(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command(arguments);
    command.env("HF_HUB_OFFLINE", "1").env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", "");
    command
}

fn with_empty_cache(folder: &Folder, mut command: Command) -> Outcome {
    let cache = folder.path().join("cache");
    Outcome::of(
        command.env("EVENTLENS_CACHE", &cache).env("HF_HUB_CACHE", &cache).env_remove("ORT_DYLIB_PATH"),
        "",
    )
}

#[track_caller]
fn check_lines(outcome: &Outcome, starts: &[&str]) {
    for start in starts {
        assert!(
            outcome.stdout.lines().any(|line| line.starts_with(start)),
            "no {start:?} in\n{}",
            outcome.stdout
        );
    }
}

#[test]
fn after_a_fetch_every_language_works_offline_and_the_doctor_agrees() {
    let folder = Folder::with(&[
        ("en.txt", "A bomb killed three soldiers in Kabul on Monday."),
        ("hi.txt", "सोमवार को दिल्ली में बम धमाके में तीन लोगों की मौत हो गई।"),
    ]);
    let ready = ["ok        ONNX Runtime", "ok        model english", "ok        model multilingual"];
    let fetched = folder.run("models fetch").ok();
    check_lines(&fetched, &ready);
    assert_eq!(fetched.stdout.lines().count(), ready.len());
    let found = Outcome::of(&mut offline(&folder, "extract . --format jsonl"), "").ok();
    assert_eq!((found.lines().len(), found.stderr.as_str()), (2, ""));
    check_lines(&Outcome::of(&mut offline(&folder, "doctor"), "").ok(), &ready);
}

#[test]
fn the_doctor_says_what_is_missing_and_gets_none_of_it() {
    let folder = Folder::with(&[]);
    let outcome = with_empty_cache(&folder, folder.command("doctor"));
    check_lines(
        &outcome,
        &[
            "missing   ONNX Runtime: not in the cache",
            "missing   model english: not in the cache",
            "          help: run `eventlens models fetch --model multilingual`",
            "optional  generator flan-t5-small: not in the cache",
            "optional  language model",
        ],
    );
    assert!(!outcome.succeeded && !folder.path().join("cache").exists());
}

#[test]
fn what_an_option_names_is_required() {
    let folder = Folder::with(&[("tiny.gguf", "")]);
    let doctor = |options: &str| {
        let mut command = folder.command(&format!("doctor --model english {options}"));
        Outcome::of(command.env("EVENTLENS_LLM", folder.path().join("lost")), "")
    };
    assert!(!folder.run("models fetch --model english").ok().stdout.contains("multilingual"));
    check_lines(&doctor("").ok(), &["optional  eventlens-llm: cannot run"]);
    let wanting = doctor("--llm tiny.gguf --generator mine");
    check_lines(
        &wanting,
        &[
            "ok        language model tiny.gguf",
            "missing   generator mine",
            "missing   eventlens-llm: cannot run",
        ],
    );
    assert!(!wanting.succeeded);
}

#[test]
fn a_fetch_that_fails_names_all_that_it_could_not_get() {
    let folder = Folder::with(&[]);
    with_empty_cache(&folder, offline(&folder, "models fetch --generator"))
        .fails_with("error: ONNX Runtime: ")
        .fails_with("error: model english: model.safetensors of ")
        .fails_with("error: model multilingual: ")
        .fails_with("error: generator flan-t5-small-questions: ");
}

#[test]
#[ignore = "needs eventlens-llm"]
fn a_fetched_generator_works_offline_with_llm() {
    let folder = Folder::with(&[("a.txt", "A bomb killed three soldiers in Kabul on Monday.")]);
    let wanted = "--model english --generator flan-t5-small";
    let ready = ["ok        generator flan-t5-small", "ok        eventlens-llm"];
    check_lines(&folder.run(&format!("models fetch {wanted}")).ok(), &ready);
    check_lines(&folder.run(&format!("doctor {wanted}")).ok(), &ready);
    Outcome::of(&mut offline(&folder, "extract a.txt --aggregator generate"), "").ok();
}
