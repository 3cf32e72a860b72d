//! What reading costs beside the model, how time grows with the input, and the memory of a collection.

#[path = "../cli/samples.rs"]
mod samples;

use std::fs;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use eventlens::pipeline::Pipeline;
use eventlens_events::{Event, Ontology};
use eventlens_extractor::Precision;
use eventlens_formats::Extraction;
use eventlens_formats::readers::{self, Input, Listing, ReadOptions};
use eventlens_formats::writers::{Format, WriteOptions, Writer};
use serde_json::json;

const FORMATS: [&str; 7] = ["txt", "md", "html", "pdf", "docx", "jsonl", "csv"];

fn main() -> Result<()> {
    readers::serve_if_child();
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let examples = Listing::of(&["examples/articles".into()], None).documents;
    let examples = examples.iter().filter(|path| path.extension().is_some_and(|it| it == "txt"));
    let articles: Vec<_> = examples.map(fs::read_to_string).collect::<Result<_, _>>()?;
    let pipeline = Pipeline::open(None, Precision::Int8, Ontology::load("news")?)?;
    let bench = Bench { pipeline: Arc::new(pipeline), folder: tempfile::tempdir()?, articles };
    // Memory comes first, since a peak is never forgotten.
    let parts: [(_, &dyn Fn() -> Result<()>); 3] = [
        ("memory", &|| bench.memory_of_a_long_text().and_then(|()| memory_of_collections())),
        ("share", &|| bench.share_of_reading()),
        ("growth", &|| bench.growth_of_extraction().and_then(|()| bench.growth_of_reading())),
    ];
    let wanted = std::env::args().skip(1).find(|argument| argument != "--bench");
    ensure!(
        wanted.iter().all(|it| parts.iter().any(|(name, _)| it == name)),
        "the parts are memory, share and growth"
    );
    parts.iter().filter(|(name, _)| wanted.iter().all(|it| it == name)).try_for_each(|(_, part)| part())
}

struct Bench {
    pipeline: Arc<Pipeline>,
    folder: tempfile::TempDir,
    articles: Vec<String>,
}

impl Bench {
    fn share_of_reading(&self) -> Result<()> {
        println!("Reading as a share of extraction, one article a file");
        let real = ["chromium.pdf", "libreoffice.pdf", "libreoffice.docx"];
        let real = real.map(|name| Ok((name, vec![Path::new("tests/fixtures/formats").join(name); 3])));
        let made = FORMATS.map(|format| anyhow::Ok((format, self.save(format, format, &self.articles)?)));
        for files in made.into_iter().chain(real) {
            let (name, files) = files?;
            let (reading, whole) = (mean(10, || read(&files))?, mean(1, || self.extract(&files))?);
            let each = reading / files.len() as u32;
            println!("  {name:18} {each:>8.2?} a file {:6.2}%", 100.0 * reading.div_duration_f64(whole));
        }
        Ok(())
    }

    fn growth_of_extraction(&self) -> Result<()> {
        println!("Extraction: the time for ten times the input");
        let text = self.articles.join("\n");
        let line = text.replace(['\n', '.'], " ");
        let cases = [
            ("one long file", vec![text.clone()], vec![text.repeat(10)]),
            ("one endless line", vec![line.clone()], vec![line.repeat(10)]),
            ("many small files", self.articles.clone(), vec![self.articles.clone(); 10].concat()),
        ];
        for (name, small, large) in cases {
            let (small, large) = (self.save("small", "txt", &small)?, self.save("large", "txt", &large)?);
            show_growth(name, |files| self.extract(files), &small, &large)?;
        }
        Ok(())
    }

    fn growth_of_reading(&self) -> Result<()> {
        println!("Reading alone: the time for 20 MB of text against 2 MB");
        let text = self.articles.join("\n");
        let text = text.repeat((2 << 20) / text.len());
        let line = ("one endless line", "txt", text.replace(['\n', '.'], " "));
        for (name, format, text) in
            FORMATS.map(|format| (format, format, text.clone())).into_iter().chain([line])
        {
            let large = self.save("large", format, &[text.repeat(10)])?;
            show_growth(name, read, &self.save("small", format, &[text])?, &large)?;
        }
        Ok(())
    }

    /// The model would need over an hour, so it reads one copy of the articles, whose events are then
    /// repeated. The long text is still split and encoded in full.
    fn memory_of_a_long_text(&self) -> Result<()> {
        let text = self.articles.join("\n") + "\n";
        let (copies, chars) = ((20 << 20) / text.len() + 1, text.chars().count());
        let events = self.pipeline.extract(Input::unchecked("short", text.clone()))?.events;
        let moved = |copy: usize, mut event: Event| {
            for mention in event.arguments.iter_mut().map(|it| &mut it.mention).chain([&mut event.trigger]) {
                (mention.start, mention.end) = (mention.start + copy * chars, mention.end + copy * chars);
            }
            event
        };
        let events =
            Vec::from_iter((0..copies).flat_map(|copy| events.iter().map(move |it| moved(copy, it.clone()))));
        let long = Input { triggers: Some(Vec::new()), ..Input::unchecked("long", text.repeat(copies)) };
        let extraction = Extraction { events, ..self.pipeline.extract(long)? };
        println!("Writing 20 MB of text with {} events, and the peak memory so far", extraction.events.len());
        for format in [Format::Jsonl, Format::Text, Format::Csv, Format::Brat, Format::Html] {
            let name = format!("{format:?}").to_lowercase();
            let time = mean(1, || {
                let options = WriteOptions { format, ..WriteOptions::default() };
                let mut writer = Writer::open(Some(&self.folder.path().join(&name)), options)?;
                Ok(writer.write(&extraction).and_then(|()| writer.finish())?)
            })?;
            println!("  {name:18} {time:>8.2?} {}", peak_memory(std::process::id()));
        }
        Ok(())
    }

    fn save(&self, name: &str, format: &str, texts: &[String]) -> Result<Vec<PathBuf>> {
        let save = |(index, text): (usize, &String)| {
            let path = self.folder.path().join(format!("{name}-{index}.{format}"));
            fs::write(&path, encoded(format, text))?;
            Ok(path)
        };
        texts.iter().enumerate().map(save).collect()
    }

    fn extract(&self, files: &[PathBuf]) -> Result<()> {
        let inputs =
            Vec::from(files).into_iter().flat_map(|it| readers::read_file(&it, &ReadOptions::default()));
        Ok(self.pipeline.extract_all(inputs).try_for_each(|result| result.map(drop))?)
    }
}

fn encoded(format: &str, text: &str) -> Vec<u8> {
    match format {
        "md" => {
            format!("---\ndate: 2024-03-15\n---\n# {}", text.replace(" said", " [*said*](a.html)")).into()
        }
        "html" => format!("<nav><a href=/>Home</a></nav><p>{}", text.replace("\n\n", "<p>")).into(),
        "docx" => samples::docx(&samples::paragraphs(text)),
        "jsonl" => json!({"text": text}).to_string().into(),
        "csv" => format!("id,text\n1,\"{}\"", text.replace('"', "\"\"")).into(),
        "pdf" => {
            let text = samples::wrapped(text, 90);
            let lines = Vec::from_iter(text.lines());
            samples::pdf(&Vec::from_iter(
                lines.chunks(45).map(|page| samples::lines_at(720, &page.join("\n"))),
            ))
        }
        _ => text.into(),
    }
}

/// All that comes before the model: from a file's bytes to its words and sentences.
fn read(files: &[PathBuf]) -> Result<()> {
    for input in files.iter().flat_map(|path| readers::read_file(path, &ReadOptions::default())) {
        let input = input?;
        ensure!(!input.source.document(input.text).words().is_empty(), "{} has no words", input.source.id);
    }
    Ok(())
}

fn mean(runs: u32, work: impl Fn() -> Result<()>) -> Result<Duration> {
    let started = Instant::now();
    (0..runs).try_for_each(|_| work())?;
    Ok(started.elapsed() / runs)
}

/// The small input is timed before and after the large one, in case the machine's load changes.
fn show_growth(
    name: &str,
    work: impl Fn(&[PathBuf]) -> Result<()>,
    small: &[PathBuf],
    large: &[PathBuf],
) -> Result<()> {
    let before = mean(2, || work(small))?;
    let large = mean(1, || work(large))?;
    let small = (before + mean(2, || work(small))?) / 2;
    println!("  {name:18} {small:>8.2?} to {large:>8.2?}, {:.1} times", large.div_duration_f64(small));
    Ok(())
}

/// The records hold no text for the model, which would take hours over this many.
fn memory_of_collections() -> Result<()> {
    const RECORDS: usize = 50_000;
    println!("Peak memory of `eventlens extract` on a collection of 2 kB records");
    let padding = "The shelves are made of oak. ".repeat(70);
    let jsonl = json!({"id": "a", "text": padding, "events": []}).to_string();
    for (name, header, record) in [("jsonl", "", jsonl), ("csv", "id,text,other\n", format!("a,,{padding}"))]
    {
        let mut command = Command::new(env!("CARGO_BIN_EXE_eventlens"));
        command.args(["extract", "-", "--format", "jsonl", "--text-column", "text"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut stdin = BufWriter::new(child.stdin.take().context("no input")?);
        let feeder = std::thread::spawn(move || {
            write!(stdin, "{header}")?;
            (0..RECORDS).try_for_each(|_| writeln!(stdin, "{record}"))?;
            stdin.flush().map(|()| stdin)
        });
        let mut results = BufReader::new(child.stdout.take().context("no output")?).lines();
        let mut peak_after = |records: usize| {
            results.nth(records - 1).context("a result is missing")??;
            anyhow::Ok(peak_memory(child.id()))
        };
        let (early, late) = (peak_after(RECORDS / 10)?, peak_after(RECORDS - RECORDS / 10)?);
        println!("  {name:18} {early} after {} records, {late} after {RECORDS}", RECORDS / 10);
        drop(feeder.join());
        child.wait()?;
    }
    Ok(())
}

fn peak_memory(process: u32) -> String {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes =
        status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
    kilobytes.map_or("unknown".into(), |kilobytes: u64| format!("{} MB", kilobytes / 1024))
}
