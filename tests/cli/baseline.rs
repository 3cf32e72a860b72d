use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::program::{Folder, Outcome};

const CHAT: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

const ONTOLOGY: &str = r#"
    name = "deaths"
    [types.die]
    description = "Someone dies."
    roles = { place = "Where?", killer = "Who killed them?" }
"#;

fn corpus(places: &[&str]) -> String {
    let record = |place: &&str| {
        let arguments = [json!({"role": "place", "start": 15, "end": 15 + place.len()})];
        let event = json!({"type": "die", "trigger": {"start": 7, "end": 11}, "arguments": arguments});
        format!("{}\n", json!({"id": place, "text": format!("A poet died in {place}."), "events": [event]}))
    };
    places.iter().map(record).collect()
}

fn folder() -> Folder {
    let (dev, train) = (corpus(&["Kabul", "Paris", "Lima", "Oslo"]), corpus(&["Rome", "Kabul", "Cairo"]));
    Folder::with(&[("dev.jsonl", &dev), ("train.jsonl", &train), ("deaths.toml", ONTOLOGY)])
}

const TWO_SHOTS: &str =
    "baseline dev.jsonl --ontology deaths.toml --shots 2 --examples train.jsonl --limit 3 --format jsonl";

#[test]
fn worked_examples_must_be_named_and_be_outside_the_scored_corpus() {
    let folder = folder();
    folder.run("baseline dev.jsonl --ontology deaths.toml --shots 2").fails_with("--examples");
    folder.run(&TWO_SHOTS.replace("--shots 2", "--shots 3")).fails_with("has 2 of the 3 documents");
}

#[test]
fn without_the_program_it_says_how_to_build_it() {
    let folder = folder();
    let mut command = folder.command(&format!("{TWO_SHOTS} --llm model.gguf"));
    Outcome::of(command.env_remove("EVENTLENS_LLM").env("PATH", ""), "").fails_with("cargo xtask llm");
}

#[test]
#[ignore = "needs eventlens-llm"]
fn with_llm_two_shots_are_scored_four_ways_and_a_second_run_needs_no_model() {
    let folder = folder();
    let file = eventlens_llm_client::gguf::convert_named(CHAT).unwrap();
    let mut command = folder.command(TWO_SHOTS);
    command.arg("--llm").arg(file).env("EVENTLENS_CACHE", folder.path());
    let first = Outcome::of(&mut command, "").ok();
    assert!(first.stderr.contains("constrained: 0 of 3 events failed"), "{}", first.stderr);
    let rows = first.lines();
    let names = ["free, strict", "free, lenient", "constrained, strict", "constrained, lenient"];
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["measure"].clone())), names);
    assert!(rows.iter().all(|row| row["gold"] == 3) && rows[2]["correct"].as_u64() > Some(0), "{rows:?}");
    assert_eq!(Outcome::of(command.env("EVENTLENS_LLM", "no-such-program"), "").ok().stdout, first.stdout);
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
#[ignore = "needs llama-server"]
fn with_llm_a_llama_server_reads_our_file_and_stands_in() {
    let folder = folder();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut server = Command::new("llama-server");
    server.args(format!("--host 127.0.0.1 --port {port} --api-key open -c 2048 -t 1 -m").split(' '));
    let log = std::fs::File::create(folder.path().join("log")).unwrap();
    server.arg(eventlens_llm_client::gguf::convert_named(CHAT).unwrap()).stdout(Stdio::null()).stderr(log);
    let mut server = Server(server.spawn().unwrap());
    let deadline = Instant::now() + Duration::from_secs(240);
    while !folder.read("log").contains("server is listening") {
        assert!(
            Instant::now() < deadline && server.0.try_wait().unwrap().is_none(),
            "{}",
            folder.read("log")
        );
        std::thread::sleep(Duration::from_millis(50));
    }

    let mut command = folder.command(&format!("{TWO_SHOTS} --llm-server http://127.0.0.1:{port}/v1"));
    command.env("EVENTLENS_CACHE", folder.path());
    Outcome::of(&mut command, "").fails_with("EVENTLENS_LLM_KEY");
    let outcome = Outcome::of(command.env("EVENTLENS_LLM_KEY", "open"), "").ok();
    assert!(!outcome.stderr.contains("the server") && outcome.stderr.contains("needs a local model"));
    let rows = outcome.lines();
    assert!(rows.len() == 2 && rows[1]["correct"].as_u64() > Some(0), "{rows:?}");
}
