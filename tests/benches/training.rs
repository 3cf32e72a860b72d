//! Times an epoch of `eventlens train` against PyTorch. Both put LoRA on every layer of the paper's model.

mod pytorch;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use eventlens_events::corpus::Corpus;
use serde_json::json;

const QUESTION: &str = "Who is the victim of the event killed?";
const QUESTIONS: usize = 160;

const RECIPE: &str = r#"
base = { model = "deepset/roberta-base-squad2", tokenizer = "FacebookAI/roberta-base" }
design = { asking = "single", shared_layers = 0, words_before = 512, words_after = 512 }
settings = { epochs = 1, dropout = 0 }
train = [{ path = "questions.json", only = "arguments" }]
"#;

fn main() -> Result<()> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let briefs = Corpus::read(Path::new("models/recipes/data/briefs-train.jsonl"))?.documents;
    // About as long as five sentences, and short enough for one passage.
    let texts = briefs.iter().map(|it| &it.text).filter(|it| (400..800).contains(&it.len()));
    let texts = Vec::from_iter(texts.cycle().take(QUESTIONS));

    let folder = tempfile::tempdir()?;
    let asked = |text| json!({"context": text, "qas": [{"id": "", "question": QUESTION}]});
    let squad = json!({"data": [{"paragraphs": Vec::from_iter(texts.iter().map(asked))}]});
    std::fs::write(folder.path().join("questions.json"), squad.to_string())?;
    std::fs::write(folder.path().join("recipe.toml"), RECIPE)?;
    let mut train = Command::new(env!("CARGO_BIN_EXE_eventlens"));
    let output = train.args(["train", "recipe.toml"]).current_dir(&folder).output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{log}");
    let ours = log.split_once(" tokens a second").and_then(|(before, _)| before.rsplit(' ').next());
    let ours: f64 = ours.context("the log gives no speed")?.parse()?;
    println!("eventlens: {ours:.0} tokens a second. {}", log.lines().next().unwrap_or_default());

    let items = Vec::from_iter(texts.iter().map(|text| json!({"passage": text, "questions": [QUESTION]})));
    for pytorch::Timing { name, seconds, tokens } in pytorch::time("train", &items)? {
        let theirs = tokens as f64 / seconds;
        println!(
            "PyTorch, {name}: {theirs:.0} tokens a second. eventlens has {:.0}% of that",
            100.0 * ours / theirs
        );
    }
    Ok(())
}
