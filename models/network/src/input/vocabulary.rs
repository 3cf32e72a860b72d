//! Words to pieces, one word at a time, so that the pieces depend on the words and not on the spacing.

use std::path::Path;

use eventlens_events::{Document, WordSpan};
use tokenizers::{EncodeOptions, Override, Tokenizer};

use super::Piece;
use crate::{Error, Result};

/// A longer word is an address or noise, and its start is enough to tell.
const LONGEST_WORD_CHARS: usize = 48;
const LONGEST_WORD_PIECES: usize = 12;

pub struct Vocabulary {
    tokenizer: Tokenizer,
    pub(super) opening: Piece,
    pub(super) closing: Piece,
    pub(super) full_stop: Vec<Piece>,
}

impl Vocabulary {
    pub fn read(path: &Path) -> Result<Self> {
        let tokenizer = tokenizers::from_file(path).map_err(Error::at(path))?;
        let [opening, closing] = encode(&tokenizer, "", true)?[..] else {
            return Err(Error::at(path)("the tokenizer does not put one mark at each end of a text"));
        };
        Ok(Self { full_stop: encode(&tokenizer, ".", false)?, tokenizer, opening, closing })
    }

    /// A text as its tokenizer alone would give it to the base model, with the marks.
    pub fn sequence(&self, text: &str) -> Result<Vec<Piece>> {
        let pieces = encode(&self.tokenizer, text, false)?.into_iter().take(super::LONGEST_SEQUENCE - 2);
        Ok([self.opening].into_iter().chain(pieces).chain([self.closing]).collect())
    }

    /// The pieces of one word of a sentence. There is always at least one.
    pub(super) fn word(&self, document: &Document, sentence: WordSpan, word: usize) -> Result<Vec<Piece>> {
        let spelling = document.spelling(word);
        let attached = word > sentence.start && is_attached(&document.spelling(word - 1), &spelling);
        let text: String =
            (!attached).then_some(' ').into_iter().chain(spelling.chars().take(LONGEST_WORD_CHARS)).collect();
        let mut pieces = encode(&self.tokenizer, &text, false)?;
        pieces.truncate(LONGEST_WORD_PIECES);
        Ok(if pieces.is_empty() { self.full_stop.clone() } else { pieces })
    }

    /// The first `limit` pieces of a short text from an ontology.
    pub(super) fn wording(&self, text: &str, limit: usize) -> Result<Vec<Piece>> {
        let document = Document::new(text);
        let all = WordSpan::new(0, document.words().len());
        let words = all.range().take(limit).map(|word| self.word(&document, all, word));
        Ok(words.collect::<Result<Vec<_>>>()?.into_iter().flatten().take(limit).collect())
    }
}

/// Whether ordinary typing puts no space between two words, as in the text that the base model read.
fn is_attached(last: &str, word: &str) -> bool {
    matches!(word, "," | "." | ";" | ":" | "!" | "?" | ")" | "]" | "%" | "-" | "/" | "n't")
        || matches!(last, "(" | "[" | "$" | "£" | "€" | "#" | "@" | "-" | "/")
        || (word.starts_with('\'') && word.len() > 1)
        || (word == "\"" && matches!(last, "," | "." | "!" | "?"))
}

pub fn encode(tokenizer: &Tokenizer, text: &str, with_marks: bool) -> Result<Vec<Piece>> {
    let mut options = EncodeOptions::default();
    options.add_special_tokens = with_marks;
    // A document that contains "<s>" must not be able to mark the model's input.
    options.encode_special_tokens = true;
    options.padding = Override::Off;
    options.truncation = Override::Off;
    let encodings =
        tokenizer.encode(text, &options).wait().map_err(|error| Error::Tokenizer(error.to_string()))?;
    Ok(encodings.iter().flat_map(|encoding| encoding.ids()).copied().collect())
}
