//! The TOML file that says how to train a generator. docs/generator.md lists its keys.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use eventlens_events::Mistake;
use eventlens_events::mistake::{parse_toml, parse_versioned, read_text};
use eventlens_generator::prompt::{MOST_WORDS, Prompting};
use serde::Deserialize;

use crate::recipe::{FORMAT, fraction, locate, positive};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub generator: Start,
    pub prompts: Option<Prompting>,
    #[serde(default)]
    pub settings: Settings,
    pub comprehension: Option<Stage>,
    pub frames: Option<Stage>,
    /// In place of the other two: learns to write the questions of reading comprehension.
    pub questions: Option<Stage>,
    #[serde(skip)]
    pub folder: PathBuf,
}

/// With neither, training goes on from the shipped generator.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub base: Option<String>,
    pub start_from: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    #[serde(deserialize_with = "positive")]
    pub rank: usize,
    #[serde(deserialize_with = "positive")]
    pub learning_rate: f64,
    /// The work in one step, in pieces of prompts and answers.
    #[serde(deserialize_with = "positive")]
    pub batch_pieces: usize,
    #[serde(deserialize_with = "fraction")]
    pub warm_up: f64,
    #[serde(deserialize_with = "fraction")]
    pub dropout: f64,
    pub checkpoint_seconds: u64,
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rank: 8,
            learning_rate: 2e-3,
            batch_pieces: 1000,
            warm_up: 0.05,
            dropout: 0.05,
            checkpoint_seconds: 120,
            seed: 1,
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    pub train: Vec<Source>,
    /// With these, the epoch with the lowest loss on them is kept.
    #[serde(default)]
    pub dev: Vec<Source>,
    #[serde(default = "default_epochs", deserialize_with = "positive")]
    pub epochs: usize,
    /// In pieces. Examples with a longer prompt are left out.
    #[serde(default = "default_longest_prompt", deserialize_with = "positive")]
    pub longest_prompt: usize,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub path: PathBuf,
    /// How many of its questions to draw, if not all.
    pub examples: Option<usize>,
}

impl Recipe {
    /// Whether a recipe is for a generator, and not for an extractor.
    pub fn is_at(path: &Path) -> Result<bool> {
        let keys: toml::Table = parse_toml(&path.display().to_string(), &read_text(path)?)?;
        Ok(["generator", "comprehension", "frames", "questions"].iter().any(|key| keys.contains_key(*key)))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let origin = path.display().to_string();
        let folder = path.parent().unwrap_or(Path::new("")).into();
        let recipe = Self { folder, ..parse_versioned(&origin, &read_text(path)?, "recipe", FORMAT)? };
        let mistake = |cause: &str, help: &str| Mistake::new(&origin, cause).help(help);
        ensure!(
            recipe.generator.base.is_none() || recipe.generator.start_from.is_none(),
            mistake("it has both `base` and `start_from`", "a trained generator has its base already")
        );
        ensure!(
            recipe.prompts.is_none_or(|it| (1..=MOST_WORDS).contains(&it.passage_words)),
            mistake(
                &format!("`passage_words` must be from 1 to {MOST_WORDS}"),
                "leave it out to get the most"
            )
        );
        ensure!(
            recipe.questions.is_some() != (recipe.comprehension.is_some() || recipe.frames.is_some()),
            mistake(
                "it must train either frames or questions",
                "give [comprehension], [frames] or both, or else [questions]"
            )
        );
        Ok(recipe)
    }

    /// As [`Self::read`], with each corpus found beside the recipe or under `data`.
    pub fn located(path: &Path, data: Option<&Path>) -> Result<Self> {
        let mut recipe = Self::read(path)?;
        for stage in
            [&mut recipe.comprehension, &mut recipe.frames, &mut recipe.questions].into_iter().flatten()
        {
            for source in stage.train.iter_mut().chain(&mut stage.dev) {
                source.path = locate(path, data, &source.path)?;
            }
        }
        Ok(recipe)
    }
}

fn default_epochs() -> usize {
    3
}

fn default_longest_prompt() -> usize {
    768
}
