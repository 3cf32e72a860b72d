//! How long a new report takes to update a table of 100,000 incidents, against one of 1,000.
//! An argument sets another size. The reports are made up, with words as frequent as they are in news.

#[path = "../../daemon/incidents/tests/table/marked.rs"]
mod marked;

use std::time::{Duration, Instant};

use eventlens_formats::{Date, Extraction, Source};
use eventlens_incidents::{Report, Selection, Table};
use eventlens_plugin_api::{Grouping, Incident, ListIncidents};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

const TYPES: [&str; 5] = ["fire", "transport_hazards", "terrorist_attack", "floods", "earthquake"];
const NEW_REPORTS: usize = 200;

/// The most reports that one incident gets.
const FOLLOW_UPS: u64 = 500;

static FREQUENT: &str = include_str!("../../daemon/incidents/src/report/frequent.txt");

/// A number below `count`. The first few are far the commonest, as cities are in the news.
fn skewed(random: &mut StdRng, count: f64) -> u32 {
    count.powf(random.random()) as u32
}

fn word(first: char, number: u32) -> String {
    let letters = (0..5).map(|place| char::from(b'a' + (number / 26u32.pow(place) % 26) as u8));
    std::iter::once(first).chain(letters).collect()
}

/// A report of about 200 words on an incident in ten years. One incident in five has no date. Reports from one
/// city share its districts and officials, and those of one incident also share its victims and some of its words.
fn report(incident: u64, version: u64) -> Extraction {
    let (random, own) =
        (&mut StdRng::seed_from_u64(incident), &mut StdRng::seed_from_u64(!incident ^ version << 32));
    let day = Date::constant(2015, 1, 1) + Duration::from_secs(86_400 * random.random_range(0..3650));
    let date = if random.random_bool(0.2) { String::new() } else { day.to_string() };
    let (kind, dead) =
        (TYPES[random.random_range(0..TYPES.len())], skewed(random, 30.0) + version.min(1) as u32);
    let city = skewed(random, 2_000.0);
    let [district, street] = [('D', 100.0), ('S', 5_000.0)]
        .map(|(first, count)| word(first, city * 5_000 + skewed(random, count)));
    let mut rest = vec![word('O', city * 5_000 + skewed(own, 50.0))];
    rest.extend((0..3).map(|_| word('V', random.random_range(0..50_000))));
    rest.extend((0..3).map(|_| word('N', own.random_range(0..50_000))));
    rest.extend(
        (0..12)
            .map(|index| word('w', if index < 4 { &mut *random } else { &mut *own }.random_range(0..20_000))),
    );
    for (rarity, stems) in FREQUENT.lines().filter_map(|line| line.split_once(' ')) {
        let stems = Vec::from_iter(stems.split(' '));
        let mean = stems.len() as f64 * 0.5_f64.powi(rarity.parse().unwrap());
        for (random, mean) in [(&mut *random, mean / 3.0), (&mut *own, mean * 2.0 / 3.0)] {
            let count = (mean + random.random::<f64>()) as usize;
            rest.extend(stems.sample(random, count).map(|&it| it.to_owned()));
        }
    }
    rest.shuffle(own);
    let (city, time) = (word('C', city), day.strftime("%A"));
    let lead = format!(
        "A [{kind}:disaster] [casualties:killed {dead} people] on [place:{street} in {district}, {city}] on [time:{time}]."
    );
    marked::extraction(&format!("/{incident}-{version}"), &date, &format!("{lead} {}.", rest.join(" ")))
}

/// Gives the changed rows, as a subscriber gets them.
fn update(table: &mut Table, extraction: &Extraction) -> Vec<Incident> {
    let Source { path, id, .. } = &extraction.source;
    table.remove(path, id);
    Report::all_of(extraction).into_iter().for_each(|it| table.add(path.as_ref(), it));
    table.settle().changed.iter().filter_map(|id| table.incident(id)).collect()
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

/// Gives the median time of an update.
fn measure(size: u64) -> Duration {
    let stored =
        (0..size).flat_map(|it| Report::all_of(&report(it, 0))).map(|it| serde_json::to_string(&it).unwrap());
    let (stored, mut table) = (Vec::from_iter(stored), Table::default());
    let (_, making) = timed(|| {
        for (incident, json) in stored.iter().enumerate() {
            table.add(format!("/{incident}-0").as_ref(), serde_json::from_str(json).unwrap());
        }
        table.settle()
    });
    let (mut times, mut joined) = (Vec::new(), 0);
    for incident in (0..size).step_by((size as usize / NEW_REPORTS).max(1)) {
        let extraction = report(incident, 1);
        let (rows, time) = timed(|| update(&mut table, &extraction));
        joined += usize::from(
            rows.iter().any(|row| row.sources.contains(&format!("/{incident}-0")) && row.sources.len() > 1),
        );
        times.push(time);
    }
    times.sort();
    let list = |request| timed(|| table.list(&Selection::new(request).unwrap()));
    let (page, listing) = list(ListIncidents { limit: Some(100), ..ListIncidents::default() });
    let (_, counting) =
        list(ListIncidents { count_by: vec![Grouping::Type, Grouping::Week], ..ListIncidents::default() });
    let (median, most) = (times[times.len() / 2], times[times.len() - 1]);
    println!(
        "{size} reports in {} rows: made in {making:.2?}, first page {listing:.2?}, totals {counting:.2?}",
        page.count
    );
    println!(
        "  a new report: median {median:.2?}, slowest {most:.2?}; {joined} of {} joined their row",
        times.len()
    );
    let follow_ups = (2..FOLLOW_UPS).map(|version| report(0, version));
    let slowest = follow_ups.map(|it| timed(|| update(&mut table, &it)).1).max().unwrap_or_default();
    println!("  the slowest of {FOLLOW_UPS} reports of one incident: {slowest:.2?}");
    median
}

fn main() {
    let size = std::env::args().find_map(|size| size.parse().ok()).unwrap_or(100_000);
    let (small, large) = (measure(1_000), measure(size));
    println!(
        "an update takes {:.1} times as long with {size} as with 1000",
        large.as_secs_f64() / small.as_secs_f64()
    );
}
