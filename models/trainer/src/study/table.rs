//! A study's results.

use anyhow::Result;
use eventlens_analysis::significance::{McNemar, WrongAnswers, mean_and_deviation};
use eventlens_analysis::{Column, aligned, arguments, origin, tabulate};
use eventlens_events::corpus::LabelledDocument;
use eventlens_events::score::Tally;
use eventlens_network::files::Model;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Outcome, Study, Trained};

/// The measure of `baseline` that the paper reports.
const PAPERS_MEASURE: &str = "free, lenient";

#[derive(Default, Serialize)]
pub struct Line {
    row: String,
    on: Option<String>,
    blend: Option<f64>,
    /// Means over the seeds.
    precision: Option<f64>,
    recall: Option<f64>,
    f1: Option<f64>,
    deviation: Option<f64>,
    /// In points of F1, over the row that it builds on or else the first.
    gain: Option<f64>,
    /// Against that row, and against the first.
    test: Option<McNemar>,
    test_against_first: Option<McNemar>,
    published: Option<f64>,
    skipped: Option<String>,
    runs: Vec<Value>,
}

pub fn lines(
    study: &Study,
    outcomes: &IndexMap<&str, Outcome>,
    gold: &[LabelledDocument],
) -> Result<Vec<Line>> {
    let trained = IndexMap::<_, _>::from_iter(outcomes.iter().filter_map(|(&name, outcome)| match outcome {
        Outcome::Trained(trained) => Some((name, Scores::new(trained, gold))),
        _ => None,
    }));
    let mut lines = Vec::new();
    for (&name, outcome) in outcomes {
        let published =
            study.published.as_ref().and_then(|which| study.rows[name].published.get(which)).copied();
        let line = Line { row: name.into(), published, ..Line::default() };
        match outcome {
            Outcome::Skipped(cause) => lines.push(Line { skipped: Some(cause.clone()), ..line }),
            Outcome::Prompted(measures) => lines.extend(measures.iter().map(|it| Line {
                row: format!("{name}: {}", it["measure"].as_str().unwrap_or_default()),
                precision: it["precision"].as_f64(),
                recall: it["recall"].as_f64(),
                f1: it["f1"].as_f64(),
                published: published.filter(|_| it["measure"] == PAPERS_MEASURE),
                ..Line::default()
            })),
            Outcome::Trained(row) => {
                let own = &trained[name];
                let first = trained.first().filter(|(first, _)| **first != name).map(|(_, scores)| scores);
                let under = row.on.as_deref().map(|under| &trained[under]).or(first);
                let (f1, deviation) = own.over_seeds(Tally::f1);
                let runs = row.runs.iter().zip(&own.tallies).map(|((folder, _), tally)| {
                    let folder = folder.display().to_string();
                    Ok(json!({"f1": tally.f1(), "model": origin::of_model(&folder, &Model::open(&folder)?.weights)}))
                });
                lines.push(Line {
                    on: row.on.clone(),
                    blend: row.blend,
                    precision: Some(own.over_seeds(Tally::precision).0),
                    recall: Some(own.over_seeds(Tally::recall).0),
                    f1: Some(f1),
                    deviation,
                    gain: under.map(|under| f1 - under.over_seeds(Tally::f1).0),
                    test: under.map(|under| McNemar::new(&own.wrong, &under.wrong)),
                    test_against_first: first.map(|first| McNemar::new(&own.wrong, &first.wrong)),
                    runs: runs.collect::<Result<_>>()?,
                    ..line
                });
            }
        }
    }
    Ok(lines)
}

struct Scores {
    tallies: Vec<Tally>,
    wrong: WrongAnswers,
}

impl Scores {
    fn new(row: &Trained, gold: &[LabelledDocument]) -> Self {
        let runs = Vec::from_iter(row.runs.iter().map(|(_, found)| &found[..]));
        Self {
            tallies: runs.iter().map(|found| arguments(gold, found)).collect(),
            wrong: WrongAnswers::of(gold, &runs),
        }
    }

    fn over_seeds(&self, measure: fn(Tally) -> f64) -> (f64, Option<f64>) {
        mean_and_deviation(&Vec::from_iter(self.tallies.iter().copied().map(measure)))
    }
}

/// The columns that have a value, and under them why rows have none.
pub fn text(lines: &[Line]) -> String {
    let columns: [Column<Line>; 11] = [
        ("row", |it| Some(it.row.clone())),
        ("builds on", |it| it.on.clone()),
        ("blend", |it| Some(it.blend?.to_string())),
        ("precision", |it| Some(format!("{:.2}", it.precision?))),
        ("recall", |it| Some(format!("{:.2}", it.recall?))),
        ("F1", |it| Some(format!("{:.2}", it.f1?))),
        ("deviation", |it| Some(format!("{:.2}", it.deviation?))),
        ("gain", |it| Some(format!("{:+.2}", it.gain?))),
        ("p", |it| Some(format!("{:.3}", it.test?.p))),
        ("p to first", |it| Some(format!("{:.3}", it.test_against_first?.p))),
        ("published", |it| Some(format!("{:.2}", it.published?))),
    ];
    let notes =
        lines.iter().filter_map(|it| Some(format!("{} was not run: {}\n", it.row, it.skipped.as_ref()?)));
    aligned(&tabulate(lines, &columns)) + &String::from_iter(notes)
}
