//! Chains that were made elsewhere, one document a line.

use std::collections::HashMap;
use std::path::Path;

use eventlens_events::corpus::LabelledDocument;
use eventlens_events::mistake::read_text;
use eventlens_events::record::json_cause;
use eventlens_events::{CharSpan, Mistake};
use serde::Deserialize;

use crate::Chains;

const HELP: &str = "a line is {\"doc_key\": ID, \"clusters\": [[MENTION, ...], ...]}, and a mention is an entity's id, \
    [first token, last token], or {\"start\", \"end\"} in characters";

/// The chains of each document of a corpus.
pub struct ChainFile(pub Vec<Chains>);

#[derive(Deserialize)]
struct Line {
    #[serde(alias = "doc_key", alias = "doc_id")]
    id: serde_json::Value,
    clusters: Vec<Vec<Place>>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "this is not a mention")]
enum Place {
    Entity(String),
    Tokens(usize, usize),
    Chars(CharSpan),
}

impl ChainFile {
    pub fn read(path: &Path, documents: &[LabelledDocument]) -> Result<Self, Mistake> {
        Self::parse(&path.display().to_string(), &read_text(path)?, documents)
    }

    /// A document that has no line has no chains, and a line about another document is passed over.
    pub fn parse(origin: &str, text: &str, documents: &[LabelledDocument]) -> Result<Self, Mistake> {
        let mistake = |number, cause| Mistake::new(origin, cause).on_line(number).help(HELP);
        let mut lines = HashMap::new();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let Line { id, clusters } =
                serde_json::from_str(line).map_err(|it| mistake(number, json_cause(&it)))?;
            lines.insert(id.as_str().map_or_else(|| id.to_string(), str::to_owned), (number, clusters));
        }
        if !documents.iter().any(|document| lines.contains_key(&document.id)) {
            return Err(
                Mistake::new(origin, "none of its ids is that of a document in the corpus").help(HELP)
            );
        }
        let chains = documents.iter().map(|document| {
            let Some((number, clusters)) = lines.get(&document.id) else { return Ok(Chains::default()) };
            let length = document.text.chars().count();
            let locate = |place: &Place| {
                place
                    .locate(document, length)
                    .ok_or_else(|| mistake(*number, format!("{} has no {place}", document.id)))
            };
            let chains = clusters.iter().map(|cluster| cluster.iter().map(locate).collect());
            Ok(Chains::new(chains.collect::<Result<Vec<_>, Mistake>>()?))
        });
        chains.collect::<Result<_, _>>().map(Self)
    }
}

impl Place {
    fn locate(&self, LabelledDocument { layout, .. }: &LabelledDocument, length: usize) -> Option<CharSpan> {
        let span = match *self {
            Self::Entity(ref id) => *layout.entity_ids.get(id)?,
            Self::Tokens(first, last) => {
                CharSpan::new(layout.tokens.get(first)?.start, layout.tokens.get(last)?.end)
            }
            Self::Chars(span) => span,
        };
        (!span.is_empty() && span.end <= length).then_some(span)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Entity(id) => write!(f, "entity {id:?}"),
            Self::Tokens(first, last) => write!(f, "tokens {first} to {last}"),
            Self::Chars(span) => write!(f, "characters {}..{}", span.start, span.end),
        }
    }
}
