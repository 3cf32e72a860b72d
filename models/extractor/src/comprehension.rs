//! Reading comprehension: a question about a text as a whole, with no event.

use eventlens_events::ontology::{EventType, SpanStyle};
use eventlens_events::{Document, Mention};
use eventlens_network::input::Text;
use eventlens_network::scoring::Thresholds;

use crate::{Extractor, Result};

const BEST_ALONE: Thresholds = Thresholds { trigger: 0.0, argument: 0.0, further_argument: f64::INFINITY };

impl Extractor {
    /// For each question the likeliest words, however unlikely. Only a text with no words has none.
    pub fn comprehend(&self, document: &Document, questions: &[&str]) -> Result<Vec<Option<Mention>>> {
        let text = Text::new(document, &self.vocabulary)?;
        let best = |question: &&str| {
            let roles = (&EventType::asking(question).roles[..], SpanStyle::default());
            let mut all = Vec::new();
            for &words in text.passages() {
                let answers = self.ask_singly((document, &text), words, None, roles, BEST_ALONE)?;
                all.extend(answers.into_iter().map(|(_, it)| (it.score, it.words.after(words.start))));
            }
            let best = all.into_iter().max_by(|one, other| one.0.total_cmp(&other.0));
            Ok(best.map(|(_, words)| document.mention(words)))
        };
        questions.iter().map(best).collect()
    }
}
