//! The input of the per-event layers: the words near a trigger, then the questions about it.

use eventlens_events::WordSpan;

use super::{LONGEST_ARGUMENT, Questions, Text};
use crate::files::Design;

/// Distances of up to this many words have a bucket each. Beyond, buckets grow logarithmically.
const EXACT_DISTANCES: usize = 6;
const SIDE_BUCKETS: usize = 15;
const TRIGGER: usize = SIDE_BUCKETS;
const NO_TRIGGER: usize = 2 * SIDE_BUCKETS + 1;
const QUESTION: usize = NO_TRIGGER + 1;
pub const DISTANCE_BUCKETS: usize = QUESTION + 1;

const SIDE_SENTENCES: usize = 3;
const NO_SENTENCE: usize = 2 * SIDE_SENTENCES + 1;
pub const SENTENCE_BUCKETS: usize = NO_SENTENCE + 1;

/// Where a row's state comes from in the output of the shared layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Row {
    Text { passage: usize, piece: usize },
    Question { piece: usize },
}

#[derive(Clone, Debug, Default)]
pub struct Window {
    pub words: WordSpan,
    pub rows: Vec<Row>,
    /// For each row, how far it is from the trigger in words and in sentences.
    pub distances: Vec<usize>,
    pub sentences: Vec<usize>,
    /// For each row, the style of span that is wanted.
    pub styles: Vec<usize>,
    /// For each word, the rows of its first and last piece.
    pub first_rows: Vec<usize>,
    pub last_rows: Vec<usize>,
    /// For each word, the most words in an argument that starts there.
    pub reach: Vec<usize>,
    /// Roles by rows: each role's state is the mean of its name's rows.
    pub role_weights: Vec<f32>,
}

impl Window {
    /// The words in which a trigger's arguments are looked for.
    pub fn words_around(trigger: WordSpan, text: &Text, design: Design) -> WordSpan {
        // Only a given trigger can be this long, and its length must not set the window's.
        let end = trigger.end.min(trigger.start + LONGEST_ARGUMENT).saturating_add(design.words_after);
        WordSpan::new(trigger.start.saturating_sub(design.words_before), end.min(text.word_count()))
    }

    /// With no trigger, the questions are about the words as a whole.
    pub fn new(text: &Text, words: WordSpan, trigger: Option<WordSpan>, questions: &Questions) -> Self {
        let mut window = Self { words, ..Self::default() };
        let trigger_sentence = trigger.map(|trigger| text.sentence_index(trigger.start));
        for passage in text.passages_over(words) {
            for word in text.passages()[passage].range().filter(|word| words.range().contains(word)) {
                let sentence = text.sentence_index(word);
                window.first_rows.push(window.rows.len());
                window.last_rows.push(window.rows.len() + text.word_length(word) - 1);
                window.reach.push(LONGEST_ARGUMENT.min(text.sentence(sentence).end.min(words.end) - word));
                window.extend(
                    text.rows(passage, word).range().map(|piece| Row::Text { passage, piece }),
                    trigger.map_or(NO_TRIGGER, |trigger| distance_bucket(word, trigger)),
                    trigger_sentence.map_or(NO_SENTENCE, |own| sentence_bucket(sentence, own)),
                );
            }
        }
        let text_rows = window.rows.len();
        window.extend(questions.kept.iter().map(|&piece| Row::Question { piece }), QUESTION, NO_SENTENCE);
        window.styles = vec![questions.style as usize; window.rows.len()];
        for (_, own) in &questions.roles {
            let mut weights = vec![0.0; window.rows.len()];
            weights[text_rows..][own.range()].fill(1.0 / own.len() as f32);
            window.role_weights.extend(weights);
        }
        window
    }

    fn extend(&mut self, rows: impl Iterator<Item = Row>, distance: usize, sentence: usize) {
        self.rows.extend(rows);
        self.distances.resize(self.rows.len(), distance);
        self.sentences.resize(self.rows.len(), sentence);
    }
}

fn distance_bucket(word: usize, trigger: WordSpan) -> usize {
    let bucket = |distance: usize| match distance {
        ..=EXACT_DISTANCES => distance,
        _ => SIDE_BUCKETS
            .min(EXACT_DISTANCES + 1 + (distance.pow(2) / (EXACT_DISTANCES + 1).pow(2)).ilog2() as usize),
    };
    TRIGGER + bucket((word + 1).saturating_sub(trigger.end)) - bucket(trigger.start.saturating_sub(word))
}

fn sentence_bucket(sentence: usize, own: usize) -> usize {
    (sentence + SIDE_SENTENCES).saturating_sub(own).min(2 * SIDE_SENTENCES)
}
