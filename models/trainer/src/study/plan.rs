//! A recipe's `[study]` table: variations of it, each trained with several seeds. docs/paper.md lists its keys.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use eventlens_events::mistake::nearest;
use indexmap::IndexMap;
use serde::Deserialize;

use crate::recipe::Source;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Study {
    pub seeds: u64,
    /// The blending factors to choose among.
    pub blends: Vec<f64>,
    /// Which of each row's published figures is shown.
    pub published: Option<String>,
    /// The language model for paraphrases and baselines, unless the environment names one.
    pub llm: Option<String>,
    pub rows: IndexMap<String, Row>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Row {
    /// It trains on all that the best of these rows did.
    pub on: Vec<String>,
    /// The method or strategy that makes its further data.
    pub questions: Option<String>,
    pub augment: Option<String>,
    /// What that data is made from, or else the data itself. The default is the recipe's first corpus.
    pub corpus: Option<Source>,
    /// Keeps all of that data in every epoch.
    pub merge: bool,
    /// Trains eventlens's own design in place of the recipe's.
    pub packed: bool,
    /// Trains nothing, and prompts a language model with this many examples.
    pub shots: Option<usize>,
    /// Further arguments for `questions`, `augment` or `baseline`.
    pub options: Vec<String>,
    pub published: BTreeMap<String, f64>,
}

impl Default for Study {
    fn default() -> Self {
        Self { seeds: 5, blends: vec![0.2, 0.4, 0.6], published: None, llm: None, rows: IndexMap::new() }
    }
}

impl Study {
    /// Leaves the `wanted` rows and those that they build on, or all if none is named.
    pub fn narrowed(mut self, wanted: &[String]) -> Result<Self> {
        ensure!(self.seeds > 0, "`seeds` must be above 0");
        let are_factors = !self.blends.is_empty() && self.blends.iter().all(|it| (0.0..=1.0).contains(it));
        ensure!(are_factors, "`blends` must list numbers from 0 to 1");
        if self.rows.is_empty() {
            self.rows.insert("recipe".into(), Row::default());
        }
        for (index, (name, row)) in self.rows.iter().enumerate() {
            let is_plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
            ensure!(is_plain, "row {name:?} names a folder, so it can have only letters, digits, - and _");
            let jobs = [row.questions.is_some(), row.augment.is_some(), row.shots.is_some()];
            ensure!(
                jobs.iter().filter(|&&it| it).count() < 2,
                "row {name} can have only one of `questions`, `augment` and `shots`"
            );
            for under in &row.on {
                let is_trained =
                    self.rows.get_full(under).is_some_and(|(at, _, it)| at < index && it.shots.is_none());
                ensure!(is_trained, "row {name} is `on` {under:?}, which is not a trained row above it");
            }
        }
        if let Some(unknown) = wanted.iter().find(|&name| !self.rows.contains_key(name)) {
            let names = Vec::from_iter(self.rows.keys().map(String::as_str));
            let help = nearest(unknown, names.clone()).map_or_else(
                || format!("the rows are {}", names.join(", ")),
                |it| format!("the nearest is {it:?}"),
            );
            bail!("the study has no row {unknown:?}\nhelp: {help}");
        }
        let mut needed = wanted.to_vec();
        for (name, row) in self.rows.iter().rev() {
            if needed.contains(name) {
                needed.extend(row.on.iter().cloned());
            }
        }
        self.rows.retain(|name, _| wanted.is_empty() || needed.contains(name));
        Ok(self)
    }
}
