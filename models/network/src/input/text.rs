//! A document as the model reads it.

use std::ops::Range;

use eventlens_events::{Document, WordSpan};

use super::{Piece, PieceSpan, Vocabulary, passages};
use crate::Result;

/// The pieces of a document, cut into passages.
#[derive(Clone)]
pub struct Text {
    pieces: Vec<Piece>,
    /// The first piece of each word, and then the number of pieces.
    starts: Vec<usize>,
    /// How many pieces each word has. A supplied full stop follows its word and is not counted.
    lengths: Vec<u8>,
    sentences: Vec<WordSpan>,
    passages: Vec<WordSpan>,
    marks: [Piece; 2],
}

/// What the shared layers read at once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Passage {
    /// With the opening and closing marks.
    pub pieces: Vec<Piece>,
    /// For each word, where its first piece is in `pieces`.
    pub word_rows: Vec<usize>,
    /// For each word, whether it starts a sentence.
    pub sentence_starts: Vec<bool>,
}

impl Text {
    pub fn new(document: &Document, vocabulary: &Vocabulary) -> Result<Self> {
        let (mut pieces, mut starts, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        for &sentence in document.sentences() {
            for word in sentence.range() {
                let word = vocabulary.word(document, sentence, word)?;
                starts.push(pieces.len());
                lengths.push(word.len() as u8);
                pieces.extend(word);
            }
            // The model sees no line breaks, so a headline needs a full stop to stand apart.
            if !document.is_closing_mark(sentence.end - 1) {
                pieces.extend(&vocabulary.full_stop);
            }
        }
        starts.push(pieces.len());
        let sentences = document.sentences().to_vec();
        let passages = passages::cut(&pieces, &starts, &sentences, 0);
        Ok(Self {
            pieces,
            starts,
            lengths,
            sentences,
            passages,
            marks: [vocabulary.opening, vocabulary.closing],
        })
    }

    /// Cuts the passages at other places, which varies the context that training sees.
    pub fn recut(&mut self, seed: u64) {
        self.passages = passages::cut(&self.pieces, &self.starts, &self.sentences, seed);
    }

    pub fn word_count(&self) -> usize {
        self.lengths.len()
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// The words of each passage, in order.
    pub fn passages(&self) -> &[WordSpan] {
        &self.passages
    }

    /// The passages that hold some of these words.
    pub fn passages_over(&self, words: WordSpan) -> Range<usize> {
        let first = self.passages.partition_point(|passage| passage.end <= words.start);
        first..self.passages.partition_point(|passage| passage.start < words.end)
    }

    pub fn passage(&self, index: usize) -> Passage {
        let words = self.passages[index];
        let [opening, closing] = self.marks;
        let starts_sentence = |word| self.sentences[self.sentence_index(word)].start == word;
        Passage {
            pieces: [&[opening], self.pieces(words), &[closing]].concat(),
            word_rows: words.range().map(|word| self.rows(index, word).start).collect(),
            sentence_starts: words.range().map(starts_sentence).collect(),
        }
    }

    /// Where a word is among its passage's pieces, with any full stop that was supplied after it.
    pub(super) fn rows(&self, passage: usize, word: usize) -> PieceSpan {
        let row = |word: usize| 1 + self.starts[word] - self.starts[self.passages[passage].start];
        PieceSpan::new(row(word), row(word + 1))
    }

    pub(super) fn pieces(&self, words: WordSpan) -> &[Piece] {
        &self.pieces[self.starts[words.start]..self.starts[words.end]]
    }

    pub(super) fn word_length(&self, word: usize) -> usize {
        self.lengths[word].into()
    }

    pub fn sentence_index(&self, word: usize) -> usize {
        self.sentences.partition_point(|sentence| sentence.end <= word)
    }

    pub(super) fn sentence(&self, index: usize) -> WordSpan {
        self.sentences[index]
    }
}
