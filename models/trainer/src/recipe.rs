//! The TOML file that says what to train, on what, and how. docs/training.md lists its keys.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use eventlens_events::Mistake;
use eventlens_events::mistake::{parse_toml, parse_versioned, read_text};
use eventlens_network::files::Design;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::study::Study;

pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    format: Option<u32>,
    /// Another recipe, whose keys hold where this one is silent.
    #[serde(skip_serializing)]
    extends: Option<PathBuf>,
    /// A pretrained encoder to start from. Without one, training goes on from `start_from`.
    pub base: Option<BaseChoice>,
    pub start_from: Option<String>,
    /// Trained models that label the corpora marked `taught`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub teachers: Vec<String>,
    pub design: Option<Design>,
    #[serde(default)]
    pub settings: Settings,
    #[serde(default)]
    pub train: Vec<Source>,
    #[serde(default)]
    pub dev: Vec<Source>,
    #[serde(skip_serializing)]
    pub study: Option<Study>,
    #[serde(skip)]
    path: PathBuf,
    /// The recipes that it extends, the nearest first.
    #[serde(skip)]
    ancestors: Vec<PathBuf>,
    #[serde(skip)]
    data: Option<PathBuf>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BaseChoice {
    pub model: String,
    /// Where to get tokenizer.json, if the model has none.
    pub tokenizer: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    pub method: Method,
    #[serde(deserialize_with = "positive")]
    pub rank: usize,
    /// How many of the lowest layers stay as they are. They then run once a passage in the whole run.
    pub frozen_layers: usize,
    /// Of the encoder. The default depends on the method.
    pub learning_rate: Option<f64>,
    #[serde(deserialize_with = "positive")]
    pub head_learning_rate: f64,
    #[serde(deserialize_with = "positive")]
    pub epochs: usize,
    /// How many epochs without a better dev score end the run.
    #[serde(deserialize_with = "positive")]
    pub patience: usize,
    /// The work in one step, in pieces.
    #[serde(deserialize_with = "positive")]
    pub batch_pieces: usize,
    /// How many types a step matches triggers against, beyond those that occur in it.
    pub other_types: usize,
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
            method: Method::Lora,
            rank: 32,
            frozen_layers: 0,
            learning_rate: None,
            head_learning_rate: 4e-4,
            epochs: 3,
            patience: 2,
            batch_pieces: 2000,
            other_types: 16,
            warm_up: 0.08,
            dropout: 0.1,
            checkpoint_seconds: 120,
            seed: 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Lora,
    Full,
}

/// A corpus, seen through an ontology.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub path: PathBuf,
    /// What an ontology's `from` calls this corpus.
    pub name: Option<String>,
    #[serde(default = "default_ontology")]
    pub ontology: String,
    /// How long the corpus's arguments are, if they differ from the ontology's.
    pub spans: Option<eventlens_events::ontology::SpanStyle>,
    /// The part of the corpus that each epoch draws. Above 1 repeats it.
    #[serde(default = "whole", deserialize_with = "positive")]
    pub share: f64,
    /// The part of the run before which the corpus is left out.
    #[serde(default, deserialize_with = "fraction")]
    pub after: f64,
    /// The part of the run after which the corpus is left out.
    #[serde(default = "whole", deserialize_with = "fraction")]
    pub until: f64,
    /// Each epoch draws this much of what the one before drew. 1 merges the corpus with the rest.
    #[serde(default = "whole", deserialize_with = "fraction")]
    pub blend: f64,
    /// Keeps no more than this many documents.
    pub first: Option<usize>,
    /// Learn or measure this task alone.
    pub only: Option<Task>,
    /// Keeps the documents whose id matches, with `*` for any text.
    pub ids: Option<String>,
    /// What to learn from entities that are linked to no event. Their types are taken for roles.
    pub entities: Option<Entities>,
    /// Says that a word without a label may still be a trigger.
    #[serde(default)]
    pub partly_labelled: bool,
    /// The chance, in each epoch, that a word takes the trigger label of the same word elsewhere in the corpus.
    #[serde(default, deserialize_with = "fraction")]
    pub smoothing: f64,
    /// Only the corpus's text is used, and the recipe's teachers label it.
    #[serde(default)]
    pub taught: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Triggers,
    Arguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entities {
    /// Those in a trigger's sentence are its arguments.
    Arguments,
    /// All are answers to the roles of the document's main event, asked with no trigger.
    Mentions,
}

impl Source {
    /// A source whose documents come from elsewhere than a file.
    pub fn named(name: &str, share: f64) -> Self {
        Self {
            path: name.into(),
            name: Some(name.into()),
            ontology: default_ontology(),
            spans: None,
            share,
            after: 0.0,
            until: whole(),
            blend: whole(),
            first: None,
            only: None,
            ids: None,
            entities: None,
            partly_labelled: false,
            smoothing: 0.0,
            taught: false,
        }
    }

    pub fn share_in(&self, epoch: usize) -> f64 {
        self.share * self.blend.powf(epoch as f64)
    }

    pub fn has(&self, task: Task) -> bool {
        self.only.is_none_or(|only| only == task)
    }
}

impl Recipe {
    pub fn read(path: &Path, data: Option<PathBuf>) -> Result<Self> {
        let origin = path.display().to_string();
        let mut ancestors = Vec::new();
        let keys = read_keys(path, &mut ancestors)?.try_into().map_err(|it| Mistake::new(&origin, it))?;
        let recipe = Self { path: path.into(), ancestors, data, ..keys };
        let mistake = |cause: &str, help: &str| Mistake::new(&origin, cause).help(help);
        ensure!(
            recipe.base.is_none() || recipe.start_from.is_none(),
            mistake(
                "it has both [base] and `start_from`",
                "a trained model has its base already, so keep one"
            )
        );
        ensure!(
            !recipe.train.is_empty(),
            mistake("`train` names no corpus", "add a [[train]] table with a `path`")
        );
        ensure!(
            recipe.settings.learning_rate.is_none_or(|rate| rate > 0.0),
            mistake("`learning_rate` must be above 0", "leave it out to get the default")
        );
        ensure!(
            recipe.teachers.is_empty() != recipe.train.iter().any(|source| source.taught),
            mistake(
                "`teachers` and `taught` go together",
                "name trained models in `teachers`, and give `taught = true` to the corpora that they are to label"
            )
        );
        ensure!(
            !recipe.dev.iter().any(|source| source.taught),
            mistake("a dev corpus cannot be `taught`", "it needs labels of its own")
        );
        Ok(recipe)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where a relative path starts: beside this recipe, or if it is not there, beside one that this extends.
    pub fn folder_of(&self, path: impl AsRef<Path>) -> &Path {
        let mut folders = [&self.path].into_iter().chain(&self.ancestors).filter_map(|it| it.parent());
        folders.find(|folder| folder.join(&path).exists()).or(self.path.parent()).unwrap_or(Path::new(""))
    }

    pub fn locate(&self, source: &Source) -> Result<PathBuf> {
        let beside = self.folder_of(&source.path).join(&source.path);
        if beside.exists() { Ok(beside) } else { locate(&self.path, self.data.as_deref(), &source.path) }
    }
}

/// A corpus that a recipe names, beside the recipe or under `data`.
pub(crate) fn locate(recipe: &Path, data: Option<&Path>, corpus: &Path) -> Result<PathBuf> {
    let mut places = recipe.parent().into_iter().chain(data).map(|folder| folder.join(corpus));
    match places.find(|path| path.exists()) {
        Some(path) => Ok(path),
        None => bail!(
            Mistake::new(recipe.display(), format!("corpus {} was not found", corpus.display()))
                .help("paths start at the recipe's folder, or at the one that `--data` names")
        ),
    }
}

/// A recipe's keys, laid over those of the recipes that it extends.
fn read_keys(path: &Path, ancestors: &mut Vec<PathBuf>) -> Result<toml::Table, Mistake> {
    let (origin, text) = (path.display().to_string(), read_text(path)?);
    // Each file is checked alone, so that a mistake has its line.
    let Recipe { extends, .. } = parse_versioned(&origin, &text, "recipe", FORMAT)?;
    let keys = parse_toml(&origin, &text)?;
    let Some(parent) = extends else { return Ok(keys) };
    let parent = path.with_file_name(parent).canonicalize();
    let parent =
        parent.map_err(|error| Mistake::new(&origin, format!("cannot read what it `extends`: {error}")))?;
    if ancestors.contains(&parent) {
        return Err(Mistake::new(origin, "`extends` leads round in a circle"));
    }
    ancestors.push(parent.clone());
    Ok(overlay(read_keys(&parent, ancestors)?, keys))
}

fn overlay(mut under: toml::Table, over: toml::Table) -> toml::Table {
    for (key, value) in over {
        match (under.get_mut(&key), value) {
            (Some(toml::Value::Table(under)), toml::Value::Table(over)) => {
                *under = overlay(std::mem::take(under), over)
            }
            (_, value) => _ = under.insert(key, value),
        }
    }
    under
}

impl Settings {
    pub fn encoder_learning_rate(&self) -> f64 {
        self.learning_rate.unwrap_or(match self.method {
            Method::Lora => 5e-4,
            Method::Full => 3e-5,
        })
    }
}

fn default_ontology() -> String {
    eventlens_events::ontology::DEFAULT.into()
}

fn whole() -> f64 {
    1.0
}

pub(crate) fn positive<'de, D: Deserializer<'de>, T: Deserialize<'de> + PartialOrd + Default>(
    from: D,
) -> Result<T, D::Error> {
    let value = T::deserialize(from)?;
    if value > T::default() { Ok(value) } else { Err(D::Error::custom("this number must be above 0")) }
}

pub(crate) fn fraction<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let value = f64::deserialize(from)?;
    if (0.0..=1.0).contains(&value) {
        Ok(value)
    } else {
        Err(D::Error::custom("this number must be from 0 to 1"))
    }
}
