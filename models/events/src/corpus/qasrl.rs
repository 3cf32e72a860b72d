//! QA-SRL Bank 2 and QANom. A predicate is an event whose type is its verb's stem. When- and
//! where-questions give the roles `time` and `place`, and any other question is its own role.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::tokens::Tokens;
use super::{LabelledArgument, LabelledDocument, LabelledEvent, from_json};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sentence {
    sentence_id: String,
    sentence_tokens: Vec<String>,
    verb_entries: BTreeMap<String, Verb>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Verb {
    verb_index: usize,
    verb_inflected_forms: Forms,
    question_labels: BTreeMap<String, Label>,
}

#[derive(Deserialize)]
struct Forms {
    stem: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Label {
    answer_judgments: Vec<Judgment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Judgment {
    is_valid: bool,
    spans: Option<Vec<(usize, usize)>>,
}

pub(super) fn parse(line: &str) -> Result<LabelledDocument, String> {
    let sentence: Sentence = from_json(line)?;
    let tokens = Tokens::join(&sentence.sentence_tokens);
    let mut events = Vec::new();
    for verb in sentence.verb_entries.into_values() {
        let mut arguments: Vec<LabelledArgument> = Vec::new();
        for (question, label) in &verb.question_labels {
            let Some((start, end)) = agreed_answer(&label.answer_judgments) else { continue };
            let argument = LabelledArgument::new(role(question), tokens.span(start, end)?);
            if !arguments
                .iter()
                .any(|known| known.role == argument.role && known.span.overlaps(argument.span))
            {
                arguments.push(argument);
            }
        }
        let trigger = tokens.span(verb.verb_index, verb.verb_index.saturating_add(1))?;
        events.push(LabelledEvent::new(verb.verb_inflected_forms.stem, trigger, Some(arguments)));
    }
    events.sort_by_key(|event| event.trigger);
    Ok(LabelledDocument {
        id: sentence.sentence_id,
        text: tokens.text,
        events,
        ..LabelledDocument::default()
    })
}

fn role(question: &str) -> &str {
    match question.split(' ').next() {
        Some("When") => "time",
        Some("Where") => "place",
        _ => question,
    }
}

/// The span that most judges chose, the shortest on a tie, unless most found the question invalid.
fn agreed_answer(judgments: &[Judgment]) -> Option<(usize, usize)> {
    let valid = judgments.iter().filter(|judgment| judgment.is_valid);
    let spans: Vec<_> = valid.clone().flat_map(|judgment| judgment.spans.iter().flatten().copied()).collect();
    let votes = |span| spans.iter().filter(|&&other| other == span).count();
    let best =
        spans.iter().copied().max_by_key(|&span| (votes(span), std::cmp::Reverse(span.1.abs_diff(span.0))));
    best.filter(|_| 2 * valid.count() > judgments.len())
}
