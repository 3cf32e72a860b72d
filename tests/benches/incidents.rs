//! How long a new report takes to update a table of 100,000 incidents, against one of 1,000.
//! An argument sets another size.

#[path = "../../daemon/incidents/tests/table/marked.rs"]
mod marked;

use std::time::{Duration, Instant};

use eventlens_formats::{Date, Extraction};
use eventlens_incidents::{Report, Selection, Table};
use eventlens_plugin_api::{Grouping, ListIncidents};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

const TYPES: [&str; 5] = ["fire", "transport_hazards", "terrorist_attack", "floods", "earthquake"];
const NEW_REPORTS: usize = 200;

/// One of `count` made-up words. The first few are far the commonest, as cities are in the news.
fn word(random: &mut StdRng, first: char, count: f64) -> String {
    let number = count.powf(random.random()) as u32;
    let letters = (0..4).map(|place| char::from(b'a' + (number / 26u32.pow(place) % 26) as u8));
    std::iter::once(first).chain(letters).collect()
}

/// A report of an incident in ten years, with some words of its own. One in five has no date.
fn report(incident: u64, version: u64) -> Extraction {
    let (random, own) =
        (&mut StdRng::seed_from_u64(incident), &mut StdRng::seed_from_u64(!incident - version));
    let day = Date::constant(2015, 1, 1) + Duration::from_secs(86_400 * random.random_range(0..3650));
    let date = if random.random_bool(0.2) { String::new() } else { day.to_string() };
    let (kind, dead) = (TYPES[random.random_range(0..TYPES.len())], random.random_range(1..20) + version);
    let (city, street) = (word(random, 'C', 2_000.0), word(random, 'S', 400_000.0));
    let mut rest = Vec::from_iter((0..10).map(|_| word(random, 'N', 400_000.0)));
    rest.extend((0..60).map(|index| word(if index % 2 == 0 { random } else { own }, 'w', 20_000.0)));
    let lead = format!(
        "A [{kind}:disaster] [casualties:killed {dead} people] in [place:{street}, {city}] [time:today]."
    );
    marked::extraction(&format!("/{incident}-{version}"), &date, &format!("{lead} {}.", rest.join(" ")))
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
        let (rows, time) = timed(|| {
            Report::all_of(&extraction)
                .into_iter()
                .for_each(|it| table.add(extraction.source.path.as_ref(), it));
            Vec::from_iter(table.settle().changed.iter().filter_map(|id| table.incident(id)))
        });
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
