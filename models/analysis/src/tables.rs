//! An analysis as rows of text, which the terminal and the page both show.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

use serde_json::Value;

use crate::{Analysis, Comparison, Example, Score};

/// The first row is the header.
pub type Rows = Vec<Vec<String>>;

/// As in the paper's figures, the terminal and the matrix have only this many roles and types.
pub const MOST_SHOWN: usize = 15;

/// Lines with the first column flush left and the others flush right.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths = Vec::from_iter((0..).map_while(width));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
            0 => format!("{cell:width$}"),
            _ => format!("  {cell:>width$}"),
        });
        printable(String::from_iter(cells).trim_end()) + "\n"
    };
    rows.iter().map(line).collect()
}

/// A corpus's text must not reach the terminal as control codes.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A heading, and how to get an item's cell.
pub type Column<'a, T> = (&'a str, fn(&T) -> Option<String>);

/// One row an item, in the columns that some item has a value for.
pub fn tabulate<T>(items: &[T], columns: &[Column<T>]) -> Rows {
    let columns =
        Vec::from_iter(columns.iter().filter(|(_, cell)| items.iter().any(|it| cell(it).is_some())));
    let rows = items.iter().map(|it| columns.iter().map(|(_, cell)| cell(it).unwrap_or_default()).collect());
    [columns.iter().map(|(heading, _)| heading.to_string()).collect()].into_iter().chain(rows).collect()
}

pub fn scores(name: &str, scores: &[Score]) -> Rows {
    let columns: [Column<Score>; 10] = [
        (name, |it| Some(it.name.clone())),
        ("frequency", |it| Some(format!("{:.1}%", it.frequency?))),
        ("precision", |it| Some(format!("{:.1}", it.precision))),
        ("recall", |it| Some(format!("{:.1}", it.recall))),
        ("F1", |it| Some(format!("{:.1}", it.f1))),
        ("other F1", |it| Some(format!("{:.1}", it.other_f1?))),
        ("gain", |it| Some(format!("{:+.1}%", it.gain?))),
        ("correct", |it| Some(it.correct.to_string())),
        ("predicted", |it| Some(it.predicted.to_string())),
        ("gold", |it| Some(it.gold.to_string())),
    ];
    tabulate(scores, &columns)
}

impl Analysis {
    /// Gold role, predicted role and count, where the two differ, the commonest first.
    pub(crate) fn confused(&self) -> Vec<(&str, &str, usize)> {
        let all = self
            .confusion
            .iter()
            .flat_map(|(gold, row)| row.iter().map(move |(it, &count)| (&**gold, &**it, count)));
        let mut confused = Vec::from_iter(all.filter(|(gold, predicted, _)| gold != predicted));
        confused.sort_by_key(|&(.., count)| Reverse(count));
        confused
    }

    /// The hashes, and the recipe's path and seed. The whole recipe is in the JSON alone.
    pub(crate) fn origin_lines(&self) -> Vec<String> {
        let file = |name: &str, it: &Value| {
            Some(format!(
                "{name}: {}, SHA-256 {}",
                it.get("path").or(it.get("name"))?.as_str()?,
                it["sha256"].as_str()?
            ))
        };
        let training = &self.origin["model"]["training"];
        let recipe =
            training["recipe"].as_str().map(|path| format!("recipe: {path}, seed {}", training["seed"]));
        let files = self.origin.as_object().into_iter().flatten().filter_map(|(name, it)| file(name, it));
        let data =
            training["data"].as_array().into_iter().flatten().filter_map(|it| file("training data", it));
        files.chain(recipe).chain(data).collect()
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { f1, other_f1, test } = self;
        write!(
            f,
            "F1 is {f1:.1} against the other run's {other_f1:.1}. Only this run answers {} questions ",
            test.wins
        )?;
        write!(f, "rightly, and only the other {}: p = {:.4} by McNemar's test.", test.losses, test.p)
    }
}

impl Display for Example {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let [gold, predicted] = [&self.gold, &self.predicted].map(|it| it.as_deref().unwrap_or("nothing"));
        write!(f, "for \"{}\", gold is [{gold}] and predicted is [{predicted}]", self.trigger)
    }
}

impl Display for Analysis {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "{}", aligned(&scores("", &self.measures)))?;
        self.comparison.iter().try_for_each(|comparison| writeln!(f, "{comparison}\n"))?;
        writeln!(f, "{}", aligned(&scores("sentences from the trigger", &self.distances)))?;
        for (name, all) in [("role", &self.roles), ("event type", &self.types)] {
            let shown = &all[..all.len().min(MOST_SHOWN)];
            let name = format!("{name} ({} most frequent of {})", shown.len(), all.len());
            writeln!(f, "{}", aligned(&scores(&name, shown)))?;
        }
        let mut confused = vec![["gold role", "predicted role", "right spans"].map(str::to_owned).to_vec()];
        let commonest = self.confused().into_iter().take(MOST_SHOWN);
        confused.extend(commonest.map(|(gold, it, count)| vec![gold.into(), it.into(), count.to_string()]));
        if confused.len() > 1 {
            writeln!(f, "{}", aligned(&confused))?;
        }
        for errors in &self.errors {
            let [name, meaning] = errors.kind.describe();
            writeln!(f, "{name} ({meaning}): {}, {:.1}% of errors", errors.count, errors.share)?;
            for example in &errors.examples {
                writeln!(f, "  {}", printable(&format!("{}: {example}", example.id)))?;
                writeln!(f, "    {}", printable(&example.context))?;
            }
            writeln!(f)?;
        }
        self.origin_lines().iter().try_for_each(|line| writeln!(f, "{}", printable(line)))
    }
}
