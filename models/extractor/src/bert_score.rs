//! BERTScore, for measuring frames.

use eventlens_frames::measure;
use eventlens_network::input::Vocabulary;

use crate::{Device, Result, Runtime, export};

pub struct BertScorer {
    runtime: Runtime,
    vocabulary: Vocabulary,
}

impl BertScorer {
    /// What the `bert-score` package uses for text in several languages.
    pub const ENCODER: &str = "google-bert/bert-base-multilingual-cased";
    pub const LAYER: usize = 9;

    /// `encoder` is a hub model or a folder. The first time, this downloads and exports it.
    pub fn open(encoder: &str, layer: usize) -> Result<Self> {
        let folder = export::encoder::ensure(encoder, layer)?;
        let vocabulary = Vocabulary::read(&folder.join(export::TOKENIZER))?;
        Ok(Self { runtime: Runtime::open(folder, Device::chosen()?)?, vocabulary })
    }

    /// From 0 to 1.
    pub fn score(&self, found: &str, wanted: &str) -> Result<f64> {
        if found == wanted {
            return Ok(1.0);
        }
        let states = |text: &str| self.runtime.read(&self.vocabulary.sequence(text.trim())?);
        let (found, wanted) = (states(found)?, states(wanted)?);
        Ok(measure::bert_score(&Vec::from_iter(found.rows()), &Vec::from_iter(wanted.rows())))
    }
}
