//! Times the whole `eventlens extract` process against the paper's pipeline in PyTorch, on the events that it finds.

mod pytorch;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use eventlens_events::corpus::Corpus;
use eventlens_events::mistake::read_text;
use eventlens_events::{Document, Event, Ontology, WordSpan, ontology};
use eventlens_extractor::Model;
use eventlens_network::input::{Text, Vocabulary};
use serde::Deserialize;
use serde_json::json;

const ROLES_AN_EVENT: usize = 4;

#[derive(Parser)]
struct Arguments {
    /// The folder that has ednil/dev.jsonl and articles/en
    data: PathBuf,

    /// How many documents to take from each, evenly spread
    #[arg(long, default_value_t = 25)]
    each: usize,

    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Deserialize)]
struct Found {
    events: Vec<Event>,
}

#[derive(Default)]
struct Run {
    first_result: Duration,
    whole: Duration,
    peak_kilobytes: Option<u64>,
    found: Vec<Found>,
}

fn main() -> Result<()> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let (arguments, folder) = (Arguments::parse(), tempfile::tempdir()?);
    let documents = even_mix(&arguments.data, arguments.each)?;
    for (index, document) in documents.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index:05}.txt")), document.text())?;
    }
    // A first run may have to download and export the model.
    extract(&folder.path().join("00000.txt"))?;
    let Run { first_result, whole, peak_kilobytes, found } = extract(folder.path())?;
    ensure!(found.len() == documents.len(), "some documents have no result");

    let vocabulary = Vocabulary::read(&Model::open(Model::DEFAULT)?.manifest.base.fetch()?.tokenizer)?;
    let news = Ontology::load(ontology::DEFAULT)?;
    let (mut tokens, mut events) = (0, Vec::new());
    for (document, found) in documents.iter().zip(&found) {
        tokens += Text::new(document, &vocabulary)?.piece_count();
        for event in &found.events {
            let roles = news.types[news.type_index(&event.event_type)?].roles.iter().cycle();
            let questions = roles.take(ROLES_AN_EVENT).map(|it| it.template_question(&event.trigger.text));
            events
                .push(json!({"passage": passage(document, event)?, "questions": Vec::from_iter(questions)}));
        }
    }
    let rate = |count: usize| count as f64 / whole.as_secs_f64();
    println!("{} documents, {tokens} tokens, {} events in {whole:.1?}", documents.len(), events.len());
    println!("{:.2} documents a second, {:.0} tokens a second", rate(documents.len()), rate(tokens));
    println!("first result after {first_result:.2?}");
    if let Some(kilobytes) = peak_kilobytes {
        println!("peak memory {} MB", kilobytes * 1024 / 1_000_000);
    }
    for pytorch::Timing { name, seconds, tokens } in pytorch::time("answer", &events)? {
        let (rate, ratio) = (tokens as f64 / seconds, seconds / whole.as_secs_f64());
        println!("PyTorch, {name}: {seconds:.1} s at {rate:.0} tokens a second, {ratio:.1} times as long");
    }
    Ok(())
}

/// Reports and articles in turn.
fn even_mix(data: &Path, each: usize) -> Result<Vec<Document>> {
    let reports = Corpus::read(&data.join("ednil/dev.jsonl"))?.documents;
    let folder = data.join("articles/en");
    let articles = std::fs::read_dir(&folder).with_context(|| folder.display().to_string())?;
    let mut articles = articles.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    articles.sort();
    let most = reports.len().min(articles.len());
    ensure!((1..=most).contains(&each), "`--each` must be from 1 to {most}");
    let mut documents = Vec::new();
    for index in 0..each {
        documents.push(Document::new(reports[index * reports.len() / each].text.as_str()));
        documents.push(Document::new(read_text(&articles[index * articles.len() / each])?));
    }
    Ok(documents)
}

/// The trigger's sentence and two on each side.
fn passage(document: &Document, event: &Event) -> Result<String> {
    let trigger = document.words_of_chars(event.trigger.span()).context("a trigger is not in its text")?;
    let sentences = document.sentences();
    let own = sentences.partition_point(|sentence| sentence.end <= trigger.start);
    let (first, last) = (sentences[own.saturating_sub(2)], sentences[(own + 2).min(sentences.len() - 1)]);
    Ok(document.quote(WordSpan::new(first.start, last.end)))
}

fn extract(path: &Path) -> Result<Run> {
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_eventlens"));
    let mut child =
        command.args(["extract", "--format", "jsonl"]).arg(path).stdout(Stdio::piped()).spawn()?;
    let mut run = Run::default();
    for line in BufReader::new(child.stdout.take().context("no output")?).lines() {
        if run.found.is_empty() {
            run.first_result = started.elapsed();
        }
        run.found.push(serde_json::from_str(&line?)?);
        run.peak_kilobytes = run.peak_kilobytes.max(peak_kilobytes(child.id()));
    }
    ensure!(child.wait()?.success(), "eventlens extract failed");
    Ok(Run { whole: started.elapsed(), ..run })
}

/// The most resident memory that a process has had, where the system is Linux.
fn peak_kilobytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
