//! Times the daemon: saves, indexing, requests, memory, and a restart and queries over a large index.
//! It reads /proc, so it needs Linux.

#[path = "../daemon/site.rs"]
#[expect(dead_code)]
mod site;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use eventlens_events::Document;
use eventlens_plugin_api::{Extract, FolderState, GetStatus, Query, RoleFilter, Subscribe};
use rand::prelude::*;
use serde_json::json;

use self::site::{Site, json_lines, until};

#[derive(Parser)]
struct Arguments {
    /// What to time [default: all]
    parts: Vec<Part>,

    /// Keep the large folder and its index here, so that they are made once
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,

    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Save,
    Indexing,
    Requests,
    Clients,
    Memory,
    Large,
}

fn main() {
    let Arguments { parts, keep, .. } = Arguments::parse();
    let mut articles = Articles::new();
    for part in Part::value_variants().iter().filter(|part| parts.is_empty() || parts.contains(part)) {
        let site = Site::at(keep.as_deref().filter(|_| *part == Part::Large));
        match part {
            Part::Save => save(&site, &mut articles),
            Part::Indexing => indexing(&site, &mut articles),
            Part::Requests => requests(&site, &mut articles),
            Part::Clients => clients(&site, &mut articles),
            Part::Memory => memory(&site, &mut articles),
            Part::Large => large(&site),
        }
    }
}

/// Texts that no cache has seen: the sentences of the example articles, in new orders.
struct Articles {
    sentences: Vec<String>,
    random: StdRng,
}

impl Articles {
    fn new() -> Self {
        let read = |name| {
            std::fs::read_to_string(format!("{}/../examples/articles/{name}.txt", env!("CARGO_MANIFEST_DIR")))
        };
        let all = Document::new(
            ["attack", "court", "election", "quake", "takeover"].map(|it| read(it).unwrap()).join("\n\n"),
        );
        let sentences = all.sentences().iter().map(|&words| all.mention(words).text);
        Self {
            sentences: sentences.filter(|it| it.ends_with('.')).collect(),
            random: StdRng::seed_from_u64(1),
        }
    }

    /// Of about this many words.
    fn next(&mut self, words: usize) -> String {
        self.sentences.shuffle(&mut self.random);
        let mut text = format!("Report {}.", self.random.random::<u16>());
        for sentence in &self.sentences {
            if text.split_whitespace().count() + 10 < words {
                text = format!("{text} {sentence}");
            }
        }
        text
    }

    fn write(&mut self, site: &Site, count: usize) {
        (0..count).for_each(|file| site.write(&format!("{file}.txt"), self.next(400)));
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

/// The median and the longest.
fn spread(times: impl Iterator<Item = Duration>) -> (Duration, Duration) {
    let mut times = Vec::from_iter(times);
    times.sort();
    (times[times.len() / 2], times[times.len() - 1])
}

fn save(site: &Site, articles: &mut Articles) {
    site.write("first.txt", articles.next(400));
    site.run("watch --wait reports");
    let session = site.connect();
    session.ask(Subscribe::default());
    let (median, longest) = spread((0..10).map(|file| {
        let (name, text) = (format!("{file}.txt"), articles.next(400));
        timed(|| {
            site.write(&name, text);
            session.notice();
            assert!(!session.ask(Query { paths: vec![name], ..Query::default() }).hits.is_empty());
        })
    }));
    let events = site.status().folders[0].events / 11;
    println!(
        "a saved 400-word article ({events} events) is queryable in {median:.0?}, at worst {longest:.0?}"
    );
}

/// Each side starts its process and loads the model.
fn indexing(site: &Site, articles: &mut Articles) {
    articles.write(site, 20);
    site.run("extract reports/0.txt");
    let extract = timed(|| site.run("extract reports --format jsonl"));
    let watch = timed(|| site.run("watch --wait reports"));
    let share = 100.0 * extract.div_duration_f64(watch);
    println!("20 articles: extract {extract:.2?}, watch {watch:.2?}, which is {share:.0}% of its throughput");
}

fn requests(site: &Site, articles: &mut Articles) {
    site.write("first.txt", articles.sentences.join(" "));
    site.run("watch --wait reports");
    let session = site.connect();
    // Both rounds have the same sentences, and the word in front keeps them from the cache.
    let round = |word: &str, sentences: &[String]| {
        Vec::from_iter(sentences.iter().take(20).map(|sentence| {
            std::thread::sleep(Duration::from_millis(130));
            timed(|| session.ask(Extract { text: format!("{word}: {sentence}"), ..Extract::default() }))
        }))
    };
    let idle = round("One", &articles.sentences);
    let sentences = articles.sentences.clone();
    articles.write(site, 200);
    let passes = session.ask(GetStatus {}).passes;
    until(|| session.ask(GetStatus {}).passes, |&now| now > passes);
    let busy = round("Two", &sentences);
    assert!(session.ask(GetStatus {}).queue > 0);
    let (median, longest) = spread(busy.iter().zip(&idle).map(|(busy, idle)| busy.saturating_sub(*idle)));
    let (idle, _) = spread(idle.into_iter());
    println!(
        "a request takes {idle:.0?} when idle, and {median:.0?} more during indexing, at worst {longest:.0?} more"
    );
}

fn clients(site: &Site, articles: &mut Articles) {
    let texts = [(); 50].map(|()| articles.next(30));
    site.write("all.jsonl", texts.each_ref().map(|text| json!({ "text": text }).to_string()).join("\n"));
    let expected = json_lines(&site.run("extract reports --format jsonl"));
    site.run("start");
    let ask = |text: &String| site.connect().ask(Extract { text: text.clone(), ..Extract::default() }).events;
    let answers = std::thread::scope(|scope| {
        texts.each_ref().map(|it| scope.spawn(|| ask(it))).map(|it| it.join().unwrap())
    });
    let plain = |events: String| serde_json::from_str::<Vec<eventlens_events::Event>>(&events).unwrap();
    let is_right = |(answer, line): &(_, serde_json::Value)| {
        plain(json!(answer).to_string()) == plain(line["events"].to_string())
    };
    println!(
        "{} of 50 clients at once get what extract gives",
        answers.iter().zip(expected).filter(is_right).count()
    );
}

/// The texts come from the cache, so this shows what watching and the index keep.
fn memory(site: &Site, articles: &mut Articles) {
    let texts = [(); 3].map(|()| articles.next(60));
    site.run("watch --wait reports");
    let (session, pid) = (site.connect(), site.status().pid);
    session.ask(Subscribe::default());
    let mut megabytes = Vec::new();
    for round in 1..=100 {
        (0..100).for_each(|file| site.write(&format!("{file}.txt"), &texts[(round + file) % 3]));
        (0..100).for_each(|_| drop(session.notice()));
        if [10, 50, 100].contains(&round) {
            let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
            let kilobytes = status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap();
            megabytes.push(kilobytes.parse::<u64>().unwrap() * 1024 / 1_000_000);
        }
    }
    println!("memory after 1,000, 5,000 and 10,000 file changes: {megabytes:?} MB");
}

fn large(site: &Site) {
    const FILES: usize = 50_000;
    let mut articles = Articles::new();
    let texts = [(); 10].map(|()| articles.next(280));
    let name = |file: usize| format!("{}/{file}.txt", file / 500);
    if !site.path(&name(FILES - 1)).exists() {
        (0..FILES).for_each(|file| site.write(&name(file), &texts[file % texts.len()]));
    }
    site.run("watch --wait reports");
    site.run("stop");
    let restart = timed(|| site.folder_when(FolderState::Ready));
    let (status, session) = (site.status(), site.connect());
    let (files, events) = (status.folders[0].files, status.folders[0].events);
    println!("a restart over {files} files takes {restart:.2?}, with {} models loaded", status.loaded.len());

    let words = |words: &str| Query { words: words.into(), ..Query::default() };
    let path = |glob: &str| Query { paths: vec![glob.into()], ..Query::default() };
    let place = vec![RoleFilter { role: Some("place".into()), text: "Gao".into() }];
    let queries = [
        ("all", Query::default()),
        ("a common word", words("the")),
        ("an absent word", words("zebra")),
        ("two words that never meet", words("earthquake soldiers")),
        (
            "type, role and score",
            Query { types: vec!["die".into()], roles: place, min_score: Some(0.7), ..words("") },
        ),
        ("a score of 0.999", Query { min_score: Some(0.999), ..words("") }),
        (
            "a type since a day",
            Query { types: vec!["die".into()], since: Some("2018-01-01".into()), ..words("") },
        ),
        ("the last folder", path("99")),
        ("a word in scattered files", Query { words: "the".into(), ..path("*777.txt") }),
        ("a path that nothing has", path("*.pdf")),
    ];
    println!("the first 100 of {events} events:");
    for (label, query) in queries {
        let (median, longest) = spread((0..5).map(|_| timed(|| session.ask(query.clone()))));
        println!("  {label}: {median:.1?}, at worst {longest:.1?} ({} hits)", session.ask(query).hits.len());
    }
    println!("  from the command line: {:.1?}", timed(|| site.run("query the --limit 100")));
}
