//! The pretrained encoder that a model starts from.

use std::path::{Path, PathBuf};

use eventlens_events::Mistake;
use serde::{Deserialize, Serialize};

use super::hub::{Hub, checksum};
use crate::{Error, Result};

const CONFIG: &str = "config.json";
const WEIGHTS: &str = "model.safetensors";
const TOKENIZER: &str = "tokenizer.json";

/// The exact files of a base model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Base {
    config: Pin,
    weights: Pin,
    tokenizer: Pin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pin {
    /// A repository on the hub, or a folder if there is no revision.
    source: String,
    revision: Option<String>,
    sha256: String,
}

pub struct BaseFiles {
    pub config: PathBuf,
    pub weights: PathBuf,
    pub tokenizer: PathBuf,
}

impl Base {
    /// Fetches a base model by its hub name or its path from `folder`, and pins what it finds.
    pub fn pin(folder: &Path, model: &str, tokenizer: &str) -> Result<Self> {
        Ok(Self {
            config: Pin::new(folder, model, CONFIG)?,
            tokenizer: Pin::new(folder, tokenizer, TOKENIZER)?,
            weights: Pin::new(folder, model, WEIGHTS)?,
        })
    }

    /// Downloads what is missing, and checks every file against its pin.
    pub fn fetch(&self) -> Result<BaseFiles> {
        Ok(BaseFiles {
            weights: self.weights.fetch(WEIGHTS)?,
            config: self.config.fetch(CONFIG)?,
            tokenizer: self.tokenizer()?,
        })
    }

    pub fn tokenizer(&self) -> Result<PathBuf> {
        self.tokenizer.fetch(TOKENIZER)
    }

    pub fn has_tokenizer_of(&self, other: &Self) -> bool {
        self.tokenizer.sha256 == other.tokenizer.sha256
    }

    pub(super) fn checksums(&self) -> String {
        [&self.config, &self.weights, &self.tokenizer].map(|pin| pin.sha256.as_str()).concat()
    }
}

impl Pin {
    fn new(folder: &Path, source: &str, name: &str) -> Result<Self> {
        let (source, revision) = match folder.join(source).canonicalize() {
            Ok(local) => (local.display().to_string(), None),
            Err(_) => (source.to_owned(), Some(Hub::from_environment().revision(source)?)),
        };
        let path = locate(&source, revision.as_deref(), name, None)?;
        Ok(Self { source, revision, sha256: checksum(&path, name, None, "")? })
    }

    fn fetch(&self, name: &str) -> Result<PathBuf> {
        let path = locate(&self.source, self.revision.as_deref(), name, Some(&self.sha256))?;
        let help = match self.revision {
            Some(_) => "delete that file, and it will be downloaded again",
            None => "put back the file that the model was trained from",
        };
        checksum(&path, &path.display().to_string(), Some(&self.sha256), help)?;
        Ok(path)
    }
}

fn locate(source: &str, revision: Option<&str>, name: &str, sha256: Option<&str>) -> Result<PathBuf> {
    match revision {
        Some(revision) => Hub::from_environment().file(source, revision, name, sha256),
        None => Ok(Path::new(source).join(name)),
    }
}

/// An encoder's dimensions, from its `config.json`.
#[derive(Clone, Debug, Deserialize)]
pub struct Shape {
    #[serde(rename = "hidden_size")]
    pub width: usize,
    #[serde(rename = "num_hidden_layers")]
    pub layers: usize,
    #[serde(rename = "num_attention_heads")]
    pub heads: usize,
    #[serde(rename = "layer_norm_eps")]
    pub norm_epsilon: f64,
    max_position_embeddings: usize,
    model_type: String,
    hidden_act: String,
    pad_token_id: usize,
}

impl Shape {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::at(path))?;
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(shape) if shape.is_supported() => Ok(shape),
            _ => Err(Mistake::new(path.display(), "this kind of base model is not supported")
                .help("use a BERT, RoBERTa or XLM-RoBERTa encoder with GELU and at least 512 positions")
                .into()),
        }
    }

    fn is_supported(&self) -> bool {
        matches!(&*self.model_type, "bert" | "roberta" | "xlm-roberta")
            && self.hidden_act == "gelu"
            && self.max_position_embeddings >= self.first_position() + crate::input::LONGEST_SEQUENCE
    }

    /// RoBERTa keeps its first positions for padding.
    pub fn first_position(&self) -> usize {
        if self.model_type == "bert" { 0 } else { self.pad_token_id + 1 }
    }
}
