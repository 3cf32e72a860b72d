//! RAMS: one labelled trigger in a passage of up to five sentences. Its ends are inclusive.

use serde::Deserialize;

use super::tokens::Tokens;
use super::{LabelledArgument, LabelledDocument, LabelledEvent, from_json};

type Inclusive = (usize, usize);
type Labels = Vec<(String, f64)>;

#[derive(Deserialize)]
struct Passage {
    doc_key: String,
    sentences: Vec<Vec<String>>,
    evt_triggers: Vec<(usize, usize, Labels)>,
    gold_evt_links: Vec<(Inclusive, Inclusive, String)>,
}

pub(super) fn parse(line: &str) -> Result<LabelledDocument, String> {
    let passage: Passage = from_json(line)?;
    let tokens = Tokens::join(&passage.sentences.concat());
    let span = |(first, last): Inclusive| tokens.span(first, last.saturating_add(1));
    let mut events = Vec::new();
    for (first, last, labels) in passage.evt_triggers {
        let (event_type, _) = labels.first().ok_or("a trigger has no type")?;
        let links = passage.gold_evt_links.iter().filter(|(trigger, ..)| *trigger == (first, last));
        let arguments =
            links.map(|(_, argument, label)| Ok(LabelledArgument::new(role(label), span(*argument)?)));
        let arguments = arguments.collect::<Result<_, String>>()?;
        events.push(LabelledEvent::new(event_type, span((first, last))?, Some(arguments)));
    }
    let layout = tokens.layout(passage.sentences.iter().map(Vec::len));
    Ok(LabelledDocument {
        id: passage.doc_key,
        text: tokens.text,
        events,
        layout,
        ..LabelledDocument::default()
    })
}

/// "victim" from "evt090arg01victim".
pub fn role(label: &str) -> &str {
    fn after<'a>(label: &'a str, prefix: &str) -> Option<&'a str> {
        Some(label.strip_prefix(prefix)?.trim_start_matches(|c: char| c.is_ascii_digit()))
    }
    after(label, "evt").and_then(|rest| after(rest, "arg")).unwrap_or(label)
}
