//! Text to a T5 model's pieces.

use std::path::Path;

use eventlens_network::input::{Piece, encode};
use serde_json::Value;
use tokenizers::Tokenizer;

use crate::{Error, Result};

/// A few foreign names do no harm. Past this share of the words, the model is guessing.
const MOST_UNKNOWN: f32 = 0.25;

pub struct Vocabulary {
    tokenizer: Tokenizer,
    unknown: Option<Piece>,
}

impl Vocabulary {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<_, Box<dyn std::error::Error + Send + Sync>> {
            let mut file: Value = serde_json::from_slice(&std::fs::read(path)?)?;
            // This one step would need a regex engine, and `pieces` folds spaces itself.
            if let Some(Value::Array(steps)) = file.pointer_mut("/normalizer/normalizers") {
                steps.retain(|step| step["pattern"]["Regex"] != " {2,}");
            }
            tokenizers::from_str(&file.to_string())
        };
        let tokenizer = read().map_err(eventlens_network::Error::at(path))?;
        Ok(Self { unknown: tokenizer.token_to_id("<unk>"), tokenizer })
    }

    /// With the closing mark.
    pub fn pieces(&self, text: &str) -> Result<Vec<Piece>> {
        Ok(encode(&self.tokenizer, &Vec::from_iter(text.split_whitespace()).join(" "), true)?)
    }

    /// Refuses a text that is largely in a script which the vocabulary lacks.
    pub fn check_script(&self, text: &str) -> Result<()> {
        let (mut letters, mut lost, mut example) = (0, 0, None);
        for word in text.split_whitespace() {
            let word = word.trim_matches(|c: char| c.is_ascii_punctuation());
            // By letters, since Chinese and Thai put no space between words.
            let size = word.chars().filter(|c| c.is_alphabetic()).count();
            letters += size;
            if !word.is_ascii() && self.pieces(word)?.iter().any(|&piece| Some(piece) == self.unknown) {
                let foreign = word.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count();
                lost += foreign;
                example = example.or((foreign > 0 && foreign == size).then_some(word));
            }
        }
        if lost as f32 <= MOST_UNKNOWN * letters as f32 {
            return Ok(());
        }
        Err(Error::Script { word: example.unwrap_or(text).chars().take(20).collect() })
    }
}
