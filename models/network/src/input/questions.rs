//! An ontology's words as pieces. No weight belongs to one type or role: this is all the model
//! knows of them.

use eventlens_events::ontology::{EventType, SpanStyle, name_in_words};

use super::{Piece, PieceSpan, Vocabulary};
use crate::Result;

const LONGEST_NAME: usize = 24;
pub(super) const LONGEST_WORDING: usize = 112;

/// More roles than this go in several sequences, as they would blur one another.
const MOST_ROLES: usize = 8;

/// What triggers are matched against.
pub fn type_pieces(event_type: &EventType, vocabulary: &Vocabulary) -> Result<Vec<Piece>> {
    let name = vocabulary.wording(&format!("{}:", name_in_words(&event_type.name)), LONGEST_NAME)?;
    let description = vocabulary.wording(&event_type.description, LONGEST_WORDING)?;
    Ok([vec![vocabulary.opening], name, description, vec![vocabulary.closing]].concat())
}

/// The questions of several roles of one type, read as one sequence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Questions {
    pub pieces: Vec<Piece>,
    pub style: SpanStyle,
    /// The pieces whose states go on to the per-event layers: the names, which have read the wording by then.
    /// A role with no name keeps its question.
    pub kept: Vec<usize>,
    /// Each role's index in its type, and its run of `kept`.
    pub roles: Vec<(usize, PieceSpan)>,
}

impl Questions {
    /// Sequences that ask about every role of a type, in order.
    pub fn all(event_type: &EventType, style: SpanStyle, vocabulary: &Vocabulary) -> Result<Vec<Self>> {
        let mut heading = Self { style, ..Self::default() };
        heading.push(&[vocabulary.opening], true);
        heading.push(
            &vocabulary.wording(&format!("{style} {}:", name_in_words(&event_type.name)), LONGEST_NAME)?,
            true,
        );
        heading.push(&vocabulary.wording(&event_type.description, LONGEST_WORDING)?, false);

        let mut sequences: Vec<Self> = Vec::new();
        for (index, role) in event_type.roles.iter().enumerate() {
            let name = vocabulary.wording(&format!("{}:", name_in_words(&role.name)), LONGEST_NAME)?;
            let question = vocabulary.wording(&role.question, LONGEST_WORDING)?;
            let has_room = |last: &mut Self| {
                last.roles.len() < MOST_ROLES
                    && last.pieces.len() + name.len() + question.len() < super::LONGEST_SEQUENCE
            };
            let mut sequence = sequences.pop_if(has_room).unwrap_or_else(|| heading.clone());
            let start = sequence.kept.len();
            sequence.push(&name, true);
            sequence.push(&question, role.name.is_empty());
            sequence.roles.push((index, PieceSpan::new(start, sequence.kept.len())));
            sequences.push(sequence);
        }
        sequences.iter_mut().for_each(|sequence| sequence.push(&[vocabulary.closing], true));
        Ok(sequences)
    }

    fn push(&mut self, pieces: &[Piece], keep: bool) {
        if keep {
            self.kept.extend(self.pieces.len()..self.pieces.len() + pieces.len());
        }
        self.pieces.extend(pieces);
    }
}
