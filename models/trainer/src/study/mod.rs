//! Runs the rows of a study, and prints them as one table.

mod plan;
mod table;
mod workbench;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use eventlens_analysis::predictions::Predictions;
use eventlens_analysis::{arguments, origin};
use eventlens_events::Event;
use eventlens_events::corpus::{Corpus, LabelledDocument};
use eventlens_network::files::cache::write_whole;
use indexmap::IndexMap;
use serde_json::json;

pub use self::plan::{Row, Study};
use self::workbench::Workbench;
use crate::recipe::{Recipe, Source};

#[derive(Args)]
#[group(id = "study", multiple = true, conflicts_with = "corrections")]
#[command(next_help_heading = "Studies")]
pub struct Options {
    /// Train with this many seeds, and give the mean and deviation of the scores [default: the study's]
    #[arg(long, value_name = "N")]
    seeds: Option<u64>,

    /// Run only this row of the recipe's study, and those that it builds on; may be repeated
    #[arg(long = "row", value_name = "NAME", value_delimiter = ',')]
    rows: Vec<String>,

    /// The corpus to report scores on [default: all of the first dev corpus]
    #[arg(long, value_name = "CORPUS")]
    test: Option<PathBuf>,
}

enum Outcome {
    Trained(Box<Trained>),
    /// The lines that `baseline` printed.
    Prompted(Vec<serde_json::Value>),
    /// Why there is no result.
    Skipped(String),
}

#[derive(Clone)]
struct Trained {
    recipe: Recipe,
    /// The row that it builds on, and the factor that its own data is blended with.
    on: Option<String>,
    blend: Option<f64>,
    /// The mean over its seeds.
    dev_f1: f64,
    /// For each seed, its model and what that found in the test corpus.
    runs: Vec<(PathBuf, Vec<Vec<Event>>)>,
}

/// A corpus that models are scored on.
struct Gold {
    path: PathBuf,
    documents: Vec<LabelledDocument>,
}

struct Running<'a> {
    study: &'a Study,
    workbench: Workbench<'a>,
    dev: Gold,
    test: Gold,
    outcomes: IndexMap<&'a str, Outcome>,
}

impl Options {
    pub fn is_wanted(&self, recipe: &Recipe) -> bool {
        recipe.study.is_some() || self.seeds.is_some() || !self.rows.is_empty() || self.test.is_some()
    }
}

/// A row that fails is reported, and the others still run.
pub fn run(recipe: &Recipe, options: &Options, output: &Path) -> Result<()> {
    let origin = recipe.path().display().to_string();
    let study = recipe.study.clone().unwrap_or(Study { seeds: 1, ..Study::default() });
    let study = Study { seeds: options.seeds.unwrap_or(study.seeds), ..study };
    let study = study.narrowed(&options.rows).with_context(|| origin.clone())?;
    let dev = recipe
        .dev
        .first()
        .with_context(|| format!("{origin}: a study needs a [[dev]] corpus to choose by"))?;
    recipe.train.iter().try_for_each(|source| recipe.locate(source).map(drop))?;
    let test = Gold::read(options.test.clone().map_or_else(|| recipe.locate(dev), Ok)?)?;
    let folder = std::fs::create_dir_all(output).and_then(|()| output.canonicalize());
    let folder = folder.with_context(|| output.display().to_string())?;
    let workbench = Workbench { recipe, folder, llm: study.llm.as_deref() };
    let dev = Gold::read(workbench.part(dev)?)?;

    let mut running = Running { study: &study, workbench, dev, test, outcomes: IndexMap::new() };
    let mut failed = Vec::new();
    for (name, row) in &study.rows {
        let outcome = running.row(name, row).unwrap_or_else(|error| {
            eprintln!("error: row {name}: {error:#}");
            failed.push(name.as_str());
            Outcome::Skipped("it failed".into())
        });
        running.outcomes.insert(name, outcome);
    }
    let lines = table::lines(&study, &running.outcomes, &running.test.documents)?;
    let results = json!({"recipe": origin, "scored": origin::of_path(&running.test.path)?, "rows": lines});
    let path = output.join("results.json");
    write_whole(&path, format!("{results:#}\n").as_bytes())?;
    write!(std::io::stdout(), "{}", table::text(&lines))?;
    eprintln!(
        "Scored on {}. {} has each run's model, seed and hashes",
        running.test.path.display(),
        path.display()
    );
    ensure!(
        failed.is_empty(),
        "these rows failed: {}\nhelp: the same command tries them again",
        failed.join(", ")
    );
    Ok(())
}

impl Gold {
    fn read(path: PathBuf) -> Result<Self> {
        let Corpus { documents, mistakes, .. } = Corpus::read(&path)?;
        mistakes.into_iter().try_for_each(Err)?;
        Ok(Self { path, documents })
    }
}

impl Running<'_> {
    fn row(&self, name: &str, row: &Row) -> Result<Outcome> {
        let Workbench { recipe, .. } = self.workbench;
        if let Some(shots) = row.shots {
            let lines =
                std::fs::read_to_string(self.workbench.baseline(name, row, shots, &self.test.path)?)?;
            return Ok(Outcome::Prompted(lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?));
        }
        if let Some(corpus) = row.corpus.as_ref().filter(|it| recipe.locate(it).is_err()) {
            return Ok(Outcome::Skipped(format!("{} was not found", corpus.path.display())));
        }
        let trained = row.on.iter().filter_map(|name| match &self.outcomes[name.as_str()] {
            Outcome::Trained(trained) => Some((name, trained)),
            _ => None,
        });
        let best = trained.rev().max_by(|a, b| a.1.dev_f1.total_cmp(&b.1.dev_f1));
        if best.is_none() && !row.on.is_empty() {
            return Ok(Outcome::Skipped("what it builds on has no result".into()));
        }
        let mut recipe = best.map_or(recipe, |(_, best)| &best.recipe).clone();
        recipe.design = recipe.design.filter(|_| !row.packed);
        let mut blend = None;
        if let Some(source) = self.workbench.addition(name, row)? {
            if recipe.locate(&source)?.metadata()?.len() == 0 {
                return Ok(Outcome::Skipped("no record could be made for it".into()));
            }
            blend = (!row.merge).then(|| self.best_blend(name, &recipe, &source)).transpose()?;
            recipe.train.push(Source { blend: blend.unwrap_or(1.0), ..source });
        }
        if let Some((under, best)) =
            best.filter(|(_, best)| !row.packed && best.recipe.train.len() == recipe.train.len())
        {
            return Ok(Outcome::Trained(Box::new(Trained {
                on: Some(under.clone()),
                ..Trained::clone(best)
            })));
        }
        let (mut runs, mut dev_f1) = (Vec::new(), 0.0);
        for seed in 0..self.study.seeds {
            let mut seeded = recipe.clone();
            seeded.settings.seed = seeded.settings.seed.wrapping_add(seed);
            let model = self.workbench.model(name, &seeded)?;
            dev_f1 += self.dev_f1(&model)? / self.study.seeds as f64;
            runs.push((model.clone(), self.found(&model, &self.test)?));
        }
        Ok(Outcome::Trained(Box::new(Trained {
            recipe,
            on: best.map(|(name, _)| name.clone()),
            blend,
            dev_f1,
            runs,
        })))
    }

    /// On dev, with the first seed. Of equals, the first.
    fn best_blend(&self, name: &str, recipe: &Recipe, source: &Source) -> Result<f64> {
        let mut best = (f64::NEG_INFINITY, 1.0);
        for &blend in &self.study.blends {
            let mut recipe = recipe.clone();
            recipe.train.push(Source { blend, ..source.clone() });
            let f1 = self.dev_f1(&self.workbench.model(name, &recipe)?)?;
            best = if f1 > best.0 { (f1, blend) } else { best };
        }
        Ok(best.1)
    }

    fn dev_f1(&self, model: &Path) -> Result<f64> {
        Ok(arguments(&self.dev.documents, &self.found(model, &self.dev)?).f1())
    }

    fn found(&self, model: &Path, gold: &Gold) -> Result<Vec<Vec<Event>>> {
        Ok(Predictions::read(&self.workbench.predictions(model, &gold.path)?, &gold.documents)?.found)
    }
}
