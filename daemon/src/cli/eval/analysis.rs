//! The files that a score of events reads and writes besides the corpus, and its analysis.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use eventlens_analysis::predictions::{self, Predictions};
use eventlens_analysis::{Analysis, Found, origin};
use eventlens_events::corpus::{Corpus, Format, LabelledDocument};
use eventlens_events::{Event, Mistake};
use eventlens_extractor::Model;
use serde_json::{Map, Value};

#[derive(Args, Default, PartialEq)]
#[group(id = "analyses")]
#[command(next_help_heading = "Analyses of arguments")]
pub struct Options {
    /// Break the score down by distance, role and type, and sort the errors
    #[arg(long, value_enum, value_name = "FORMAT", conflicts_with = "format")]
    analysis: Option<Form>,

    /// Score this file and run no model: eventlens JSONL, the RAMS scorer's format or the corpus's own
    #[arg(long, value_name = "FILE", conflicts_with_all = ["models", "float"])]
    pub predictions: Option<PathBuf>,

    /// Another run's predictions, for the gain over it and McNemar's test
    #[arg(long, value_name = "FILE", conflicts_with = "format")]
    pub against: Option<PathBuf>,

    /// Coreference chains, for WikiEvents' coreference F1
    #[arg(long, value_name = "FILE")]
    pub chains: Option<PathBuf>,

    /// The corpus in which roles and types are counted, such as the training split [default: the scored one]
    #[arg(long, value_name = "CORPUS", requires = "analysis")]
    pub frequencies: Option<PathBuf>,

    /// Write the predictions as eventlens JSONL
    #[arg(long, value_name = "FILE", conflicts_with = "predictions")]
    save: Option<PathBuf>,

    /// Write the predictions for the official RAMS scorer
    #[arg(long, value_name = "FILE")]
    save_rams: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Form {
    Text,
    Json,
    /// One page with plots
    Html,
}

impl Options {
    pub fn form(&self) -> Option<Form> {
        self.analysis.or(self.against.as_ref().map(|_| Form::Text))
    }

    /// For a corpus of frames or questions.
    pub fn refuse(&self, corpus: &Path) -> Result<()> {
        let cause = "analyses and files of predictions need a corpus of events";
        ensure!(*self == Self::default(), Mistake::new(corpus.display(), cause));
        Ok(())
    }

    fn inputs<'a>(&'a self, corpus: &'a Path) -> impl Iterator<Item = (&'static str, &'a Path)> {
        let Self { predictions, against, chains, frequencies, .. } = self;
        let others = [
            ("predictions", predictions),
            ("against", against),
            ("chains", chains),
            ("frequencies", frequencies),
        ];
        [("corpus", corpus)]
            .into_iter()
            .chain(others.into_iter().filter_map(|(name, it)| Some((name, it.as_deref()?))))
    }

    /// Refuses now what would otherwise fail, or destroy an input, after the model has run.
    pub fn check_outputs(&self, corpus: &Path, format: Format) -> Result<()> {
        ensure!(
            self.save_rams.is_none() || format == Format::Rams,
            Mistake::new(corpus.display(), "`--save-rams` needs a corpus in the RAMS format")
                .help("use `--save`")
        );
        for path in self.save.iter().chain(&self.save_rams) {
            let real = |path: &Path| path.canonicalize().ok();
            let is_input = path.exists() && self.inputs(corpus).any(|(_, input)| real(input) == real(path));
            ensure!(
                !is_input,
                Mistake::new(path.display(), "this is one of the inputs").help("save to another file")
            );
            let has_folder = std::path::absolute(path)?.parent().is_some_and(Path::is_dir);
            ensure!(
                has_folder && !path.is_dir(),
                Mistake::new(path.display(), "this is not a file in a folder that exists")
            );
        }
        Ok(())
    }

    pub fn save(&self, corpus: &str, documents: &[LabelledDocument], found: &Found) -> Result<()> {
        let write = |path: &PathBuf, record: &dyn Fn(&LabelledDocument, &[Event]) -> Value| {
            let lines = documents.iter().zip(found).map(|(gold, found)| format!("{}\n", record(gold, found)));
            std::fs::write(path, String::from_iter(lines)).with_context(|| path.display().to_string())
        };
        self.save
            .iter()
            .try_for_each(|path| write(path, &|gold, found| predictions::record(gold, found, corpus)))?;
        self.save_rams.iter().try_for_each(|path| write(path, &predictions::rams_record))
    }

    pub fn counted(&self) -> Result<Option<Corpus>, Mistake> {
        self.frequencies.as_deref().map(Corpus::read).transpose()
    }

    /// The hash of each input, and of the model unless a file stands in for it.
    pub fn origin(&self, corpus: &Path, model: Option<&str>) -> Result<Value> {
        let mut origin = Map::from_iter([("eventlens".into(), env!("CARGO_PKG_VERSION").into())]);
        for (name, path) in self.inputs(corpus) {
            origin.insert(name.into(), origin::of_path(path)?);
        }
        if self.predictions.is_none() {
            let hashed = |name| anyhow::Ok(origin::of_model(name, &Model::open(name)?.weights));
            origin.insert("model".into(), hashed(model.unwrap_or(Model::DEFAULT))?);
            if model.is_none() && Model::is_shipped(Model::MULTILINGUAL) {
                origin.insert("model for other languages".into(), hashed(Model::MULTILINGUAL)?);
            }
        }
        Ok(origin.into())
    }
}

pub fn read_predictions(path: &Path, documents: &[LabelledDocument]) -> Result<Vec<Vec<Event>>, Mistake> {
    let Predictions { found, absent } = Predictions::read(path, documents)?;
    if absent > 0 {
        eprintln!(
            "note: {} has no line for {absent} of {} documents, so their labels count as missed",
            path.display(),
            found.len()
        );
    }
    Ok(found)
}

pub fn write(form: Form, analysis: &Analysis) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match form {
        Form::Text => write!(out, "{analysis}"),
        Form::Json => writeln!(out, "{}", serde_json::to_string_pretty(analysis)?),
        Form::Html => write!(out, "{}", analysis.html()),
    }
}
