//! How long an editor waits: for its first screen, after an edit, and for a hover.

#[path = "../lsp/editor.rs"]
#[allow(dead_code)]
mod editor;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use self::editor::{Desk, Editor, plugin};

const EDITS: usize = 20;
const HOVERS: usize = 200;
/// The screen holds this many lines, which is about 400 words.
const SCREEN: u64 = 25;
const ARTICLES: [&str; 5] = [
    include_str!("../../examples/articles/attack.txt"),
    include_str!("../../examples/articles/court.txt"),
    include_str!("../../examples/articles/election.txt"),
    include_str!("../../examples/articles/quake.txt"),
    include_str!("../../examples/articles/takeover.txt"),
];

fn main() {
    println!("words    first screen  edited sentence p50/p95  whole document p50/p95    hover p50/p95  (ms)");
    let [short, long] = [400, 100_000].map(measure);
    println!("long against short, edited sentence p95: {:.2}", long.div_duration_f64(short));
}

/// Gives the 95th percentile for the edited sentence.
fn measure(words: usize) -> Duration {
    let (desk, text) = (Desk::with(&[]), text_of(words));
    let (mut editor, uri) = (desk.editor(plugin(), json!({ "debounce": 0 })), desk.uri("report.txt"));
    editor.request("eventlens/extract", json!({ "text": "This loads the model." }));
    // Both documents show the same words.
    let lines = text_of(ARTICLES.iter().map(|it| it.split_whitespace().count()).sum()).lines().count() as u64;
    let top = text.lines().count() as u64 / 2 / lines * lines;
    let screen =
        json!({ "start": { "line": top, "character": 0 }, "end": { "line": top + SCREEN, "character": 0 } });
    let is_on_screen =
        |event: &&Value| (top..top + SCREEN).contains(&event["range"]["start"]["line"].as_u64().unwrap());
    let on_screen = |pushed: &Value| {
        Vec::from_iter(pushed["events"].as_array().unwrap().iter().filter(is_on_screen).cloned())
    };

    let started = Instant::now();
    editor.open(&uri, &text);
    editor.notify("eventlens/visibleRanges", json!({ "uri": uri, "ranges": [screen] }));
    editor.notification("eventlens/annotations", |pushed| !on_screen(pushed).is_empty());
    let first_screen = started.elapsed();
    let mut events = on_screen(&settled(&mut editor, &uri));

    let (mut sentences, mut wholes) = (Vec::new(), Vec::new());
    for (edit, version) in (0..EDITS).zip(2..) {
        let place = events[edit * 7 % events.len()]["range"]["end"].clone();
        let (started, range) = (Instant::now(), json!({ "start": place, "end": place }));
        editor.unread.clear();
        editor.edit(&uri, version, range, &format!(" {version}"));
        editor.notification("eventlens/annotations", |pushed| pushed["version"] == version);
        sentences.push(started.elapsed());
        events = on_screen(&settled(&mut editor, &uri));
        wholes.push(started.elapsed());
    }
    let hover = |event: &Value| {
        let started = Instant::now();
        assert!(!editor.at("hover", &uri, &event["range"]).is_null());
        started.elapsed()
    };
    let hovers = events.iter().cycle().take(HOVERS).map(hover).collect();

    let [sentence, whole, hover] = [sentences, wholes, hovers].map(percentiles);
    let ms = |time: Duration| time.as_secs_f64() * 1e3;
    let pair = |times: [Duration; 2]| format!("{:.1} / {:.1}", ms(times[0]), ms(times[1]));
    println!(
        "{words:<8} {:<13.0} {:<24} {:<25} {}",
        ms(first_screen),
        pair(sentence),
        pair(whole),
        pair(hover)
    );
    sentence[1]
}

/// Waits for all of the document's events.
fn settled(editor: &mut Editor, uri: &str) -> Value {
    loop {
        let all = editor.request("eventlens/annotations", json!({ "uri": uri }));
        if all["complete"] == true {
            return all;
        }
    }
}

/// The example articles again and again, in whole lines. The daemon knows the repeats from its cache,
/// which shortens the run. Every edit makes a text that it has not seen.
fn text_of(words: usize) -> String {
    let (mut text, mut count) = (String::new(), 0);
    for line in ARTICLES.iter().cycle().flat_map(|article| [""].into_iter().chain(article.lines())) {
        if count >= words {
            break;
        }
        count += line.split_whitespace().count();
        text.extend([line, "\n"]);
    }
    text
}

fn percentiles(mut times: Vec<Duration>) -> [Duration; 2] {
    times.sort();
    [50, 95].map(|percent| times[(times.len() * percent).div_ceil(100) - 1])
}
