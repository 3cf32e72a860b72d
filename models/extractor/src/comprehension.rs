//! Reading comprehension: a question about a text as a whole, with no event.

use std::collections::BTreeSet;

use eventlens_events::ontology::{EventType, SpanStyle};
use eventlens_events::{Document, Mention, Ontology};
use eventlens_network::decode::Answer;
use eventlens_network::files::Thresholds;

use crate::{Extractor, Reading, Result};

const BEST_ALONE: Thresholds = Thresholds { trigger: 0.0, argument: 0.0, further_argument: f64::INFINITY };

impl Extractor {
    /// For each question the likeliest words, however unlikely. Only a text with no words has none.
    pub fn comprehend(&self, document: &Document, questions: &[&str]) -> Result<Vec<Option<Mention>>> {
        let prepare = |question: &&str| {
            let (types, spans) = (vec![EventType::asking(question)], SpanStyle::default());
            self.prepare(Ontology { name: String::new(), description: String::new(), spans, types })
        };
        let questions = questions.iter().map(prepare).collect::<Result<Vec<_>>>()?;
        let Some(first) = questions.first() else { return Ok(Vec::new()) };
        let mut reading = Reading::new(self, document, first)?;
        let mut best: Vec<Option<Answer>> = vec![None; questions.len()];
        for (passage, words) in reading.text().passages().to_vec().into_iter().enumerate() {
            reading.states.clear();
            reading.read(BTreeSet::from([passage]))?;
            for (question, best) in questions.iter().zip(&mut best) {
                for (_, answer) in reading.ask(words, None, (question, 0), BEST_ALONE)? {
                    if best.is_none_or(|best| answer.score > best.score) {
                        *best = Some(Answer { words: answer.words.after(words.start), ..answer });
                    }
                }
            }
        }
        Ok(best.into_iter().map(|answer| Some(document.mention(answer?.words))).collect())
    }
}
