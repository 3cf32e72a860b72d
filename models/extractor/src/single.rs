//! Asks a model that takes one question a pass.

use eventlens_events::ontology::{Role, SpanStyle};
use eventlens_events::{Document, WordSpan};
use eventlens_network::decode::{self, Answer};
use eventlens_network::input::{Row, SingleQuestion, Text};
use eventlens_network::scoring::Thresholds;

use crate::{Extractor, Result};

impl Extractor {
    /// Each answer with its role's index, counted from the start of `words`.
    pub(crate) fn ask_singly(
        &self,
        (document, text): (&Document, &Text),
        words: WordSpan,
        trigger: Option<WordSpan>,
        (roles, style): (&[Role], SpanStyle),
        thresholds: Thresholds,
    ) -> Result<Vec<(usize, Answer)>> {
        let named = trigger.map(|trigger| document.quote(trigger)).unwrap_or_default();
        let mut all = Vec::new();
        for (index, role) in roles.iter().enumerate() {
            let question = role.template_question(&named);
            let SingleQuestion { pieces, window } =
                SingleQuestion::new(&question, style, text, words, trigger, &self.vocabulary)?;
            let states = self.runtime.read(&pieces)?;
            let rows = window
                .rows
                .iter()
                .map(|&(Row::Text { piece, .. } | Row::Question { piece })| states.row(piece));
            let scores = self.runtime.answer(&window, &Vec::from_iter(rows).concat())?;
            let answers =
                decode::answers(&scores, 0, &window.reach, self.manifest.design.asking.limit(thresholds));
            let left_out = window.words.start - words.start;
            all.extend(
                answers.into_iter().map(|it| (index, Answer { words: it.words.after(left_out), ..it })),
            );
        }
        Ok(all)
    }
}
