//! The input of Uddin et al. (2024): one question and the text in one sequence, with no mark on the trigger.

use eventlens_events::WordSpan;
use eventlens_events::ontology::{EventType, SpanStyle};
use serde::{Deserialize, Serialize};

use super::questions::LONGEST_WORDING;
use super::{LONGEST_SEQUENCE, Piece, PieceSpan, Questions, Row, Text, Vocabulary, Window};
use crate::Result;
use crate::scoring::Thresholds;

/// How a model is asked about an event's roles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Asking {
    /// All roles in one pass, with the trigger marked.
    #[default]
    Packed,
    /// One [`SingleQuestion`] a pass, and one span a role.
    Single,
}

impl Asking {
    pub fn is_packed(&self) -> bool {
        *self == Self::Packed
    }

    /// A reading-comprehension question is asked once, so nothing is saved by reading it apart from its text.
    pub fn about(self, event_type: &EventType) -> Self {
        if event_type.is_question() { Self::Single } else { self }
    }

    /// The thresholds that answers are decoded with.
    pub fn limit(self, thresholds: Thresholds) -> Thresholds {
        match self {
            Self::Packed => thresholds,
            Self::Single => Thresholds { further_argument: f64::INFINITY, ..thresholds },
        }
    }
}

pub struct SingleQuestion {
    /// All layers read these together.
    pub pieces: Vec<Piece>,
    /// Each of its rows is a [`Row::Question`], a place in `pieces`.
    pub window: Window,
}

impl SingleQuestion {
    /// Where `words` do not fit in a sequence, those furthest from the trigger are left out.
    pub fn new(
        question: &str,
        style: SpanStyle,
        text: &Text,
        mut words: WordSpan,
        trigger: Option<WordSpan>,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        let Vocabulary { opening, closing, .. } = *vocabulary;
        let heading =
            [&[opening], &vocabulary.wording(question, LONGEST_WORDING)?[..], &[closing; 2]].concat();
        let middle = trigger.unwrap_or(words).start;
        while heading.len() + text.pieces(words).len() >= LONGEST_SEQUENCE {
            if middle - words.start >= words.end - middle {
                words.start += 1;
            } else {
                words.end -= 1;
            }
        }
        let pieces = [&heading, text.pieces(words), &[closing]].concat();
        let questions = Questions {
            pieces: Vec::new(),
            style,
            kept: (0..heading.len()).chain([pieces.len() - 1]).collect(),
            roles: vec![(0, PieceSpan::new(0, heading.len()))],
        };
        let mut window = Window::new(text, words, None, &questions);
        for (row, piece) in window.rows.iter_mut().zip(heading.len()..pieces.len() - 1) {
            *row = Row::Question { piece };
        }
        Ok(Self { pieces, window })
    }
}
