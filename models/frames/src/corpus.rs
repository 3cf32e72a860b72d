//! Labelled frames: JSONL in ArgFuse's layout, one document a line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use eventlens_events::mistake::read_text;
use eventlens_events::record::json_cause;
use eventlens_events::{ByteSpan, Document, FrameRoles, Mistake, WordSpan};
use serde::Deserialize;
use serde_json::Value;

use crate::{Account, RoleMention};

pub struct FrameCorpus {
    pub records: Vec<FrameRecord>,
    /// Lines that could not be read. The rest are in `records`.
    pub mistakes: Vec<Mistake>,
}

/// The roles are in the order of [`FrameRoles::NAMES`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameRecord {
    pub id: String,
    pub text: String,
    /// The coarse type. A document that reports no such event has none.
    pub event_type: Option<String>,
    /// Every mention of a role, joined by commas.
    pub mentions: [Option<String>; 6],
    /// The wanted value of a role.
    pub aggregated: [Option<String>; 6],
}

type Roles = BTreeMap<String, Option<String>>;

#[derive(Deserialize)]
struct Line {
    id: Option<Value>,
    text: Option<String>,
    file: Option<PathBuf>,
    #[serde(deserialize_with = "Option::deserialize")]
    event_type: Option<String>,
    mentions: Option<Roles>,
    aggregated: Roles,
}

impl FrameCorpus {
    /// Whether a file holds labelled frames, and not another kind of corpus.
    pub fn is_in(path: &Path) -> bool {
        let has_frame =
            |line: &str| serde_json::from_str::<Value>(line).is_ok_and(|it| it.get("aggregated").is_some());
        read_text(path).is_ok_and(|text| text.lines().take(10).any(has_frame))
    }

    /// A record may name a `file` in place of its `text`. Such paths start at `texts`, or else beside the corpus.
    pub fn read(path: &Path, texts: Option<&Path>) -> Result<Self, Mistake> {
        let texts = texts.or(path.parent()).unwrap_or(path);
        Ok(Self::parse(&path.display().to_string(), &read_text(path)?, texts))
    }

    pub fn parse(origin: &str, lines: &str, texts: &Path) -> Self {
        let mut corpus = Self { records: Vec::new(), mistakes: Vec::new() };
        for (number, line) in (1..).zip(lines.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            match FrameRecord::parse(line, number, texts) {
                Ok(record) => corpus.records.push(record),
                Err(cause) => corpus.mistakes.push(Mistake::new(origin, cause).on_line(number)),
            }
        }
        corpus
    }
}

impl FrameRecord {
    fn parse(line: &str, number: usize, texts: &Path) -> Result<Self, String> {
        let line: Line = serde_json::from_str(line).map_err(|error| json_cause(&error))?;
        let id = match (line.id, &line.file) {
            (Some(Value::String(id)), _) => id,
            (Some(id), _) => id.to_string(),
            (None, Some(file)) => file.display().to_string(),
            (None, None) => format!("line {number}"),
        };
        let text = match (line.text, line.file) {
            (Some(text), _) => text,
            (None, Some(file)) => read_text(&texts.join(file)).map_err(|mistake| mistake.to_string())?,
            (None, None) => return Err("it has neither `text` nor `file`".into()),
        };
        Ok(Self {
            id,
            text,
            event_type: line.event_type.and_then(filled),
            mentions: in_order(line.mentions.unwrap_or_default())?,
            aggregated: in_order(line.aggregated)?,
        })
    }

    /// The labels as the model would have found them. `document` is this record's text. A mention that
    /// the text does not have is left out, and the trigger is the first word.
    pub fn account(&self, document: &Document) -> Option<Account> {
        let locate_all = |joined: &Option<String>| {
            let mut found: Vec<RoleMention> = Vec::new();
            for wanted in joined.iter().flat_map(|joined| joined.split(", ")) {
                let is_new = |words: &WordSpan| !found.iter().any(|it| it.words.overlaps(*words));
                let places = Vec::from_iter(places(document, wanted.trim_matches([' ', '.'])).filter(is_new));
                let is_later = |words: &&WordSpan| found.last().is_none_or(|last| last.words < **words);
                let place = places.iter().find(is_later).or(places.first());
                found.extend(place.map(|&words| RoleMention { words, score: 1.0 }));
            }
            found.sort_by_key(|mention| mention.words);
            found
        };
        Some(Account {
            subtype: self.event_type.clone()?,
            score: 1.0,
            trigger: document.words().first().map(|_| WordSpan::new(0, 1))?,
            words: WordSpan::new(0, document.words().len()),
            mentions: self.mentions.each_ref().map(locate_all),
        })
    }
}

/// Where `wanted` stands at the start of a word.
fn places(document: &Document, wanted: &str) -> impl Iterator<Item = WordSpan> {
    document.text().match_indices(wanted).filter_map(|(start, found)| {
        let words =
            document.words_of_chars(document.chars_of_bytes(ByteSpan::new(start, start + found.len())))?;
        (document.words()[words.start].start == start).then_some(words)
    })
}

fn in_order(mut roles: Roles) -> Result<[Option<String>; 6], String> {
    let values = FrameRoles::NAMES.map(|name| roles.remove(name).flatten().and_then(filled));
    match roles.keys().next() {
        Some(name) => Err(format!("\"{name}\" is no role; the roles are {}", FrameRoles::NAMES.join(", "))),
        None => Ok(values),
    }
}

/// ArgGen writes "N.A." for a role with no value.
fn filled(value: String) -> Option<String> {
    Some(value.trim()).filter(|value| !matches!(*value, "" | crate::measure::NO_VALUE)).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(lines: &str) -> FrameCorpus {
        FrameCorpus::parse("f.jsonl", lines, Path::new("none"))
    }

    #[test]
    fn mentions_are_located_in_turn() {
        let corpus = parse(
            r#"{"id": 4, "event_type": "fire", "text": "A minibus hit a bus. The bus burned.", "mentions": {"participant": "bus., bus, tram"}, "aggregated": {"participant": "bus", "time": "N.A."}}"#,
        );
        let record = &corpus.records[0];
        assert_eq!((record.id.as_str(), record.aggregated.iter().flatten().count()), ("4", 1));
        let account = record.account(&Document::new(record.text.as_str())).unwrap();
        assert_eq!(Vec::from_iter(account.mentions[5].iter().map(|it| it.words.range())), [4..5, 7..8]);
    }

    #[test]
    fn a_bad_line_is_named_and_the_rest_are_read() {
        let corpus = parse(
            r#"{"event_type": null, "text": "Shares rose.", "aggregated": {}}
               {"event_type": "fire", "text": "A fire.", "aggregated": {"where": "Pune"}}
               {"text": "A fire.", "aggregated": {}}
               {"event_type": "fire", "file": "a.txt", "aggregated": {}}"#,
        );
        assert_eq!(corpus.records.len(), 1);
        let mistakes = Vec::from_iter(corpus.mistakes.iter().map(ToString::to_string));
        assert!(mistakes[0].starts_with("f.jsonl:2: \"where\" is no role"));
        assert!(mistakes[1].contains("missing field `event_type`"));
        assert!(mistakes[2].contains("a.txt"));
    }
}
