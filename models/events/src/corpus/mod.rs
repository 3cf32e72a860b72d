//! Labelled corpora. Every format is read into one form: plain text with code-point spans.

pub mod brat;
mod oneie;
mod qasrl;
mod rams;
mod squad;
mod tokens;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

pub use self::rams::role as rams_role;
use crate::record::{Record, RecordArgument, json_cause};
use crate::{CharSpan, GivenTrigger, Mistake, Modality};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rams,
    /// WikiEvents, and ACE as OneIE prepares it.
    OneIe,
    QaSrl,
    Squad,
    /// eventlens's own JSONL.
    Records,
    Brat,
}

#[derive(Clone, Debug)]
pub struct Corpus {
    pub format: Format,
    pub documents: Vec<LabelledDocument>,
    /// Records that could not be read. The rest are in `documents`.
    pub mistakes: Vec<Mistake>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelledDocument {
    pub id: String,
    /// For a tokenised corpus, its tokens joined by spaces.
    pub text: String,
    pub events: Vec<LabelledEvent>,
    /// Whether a word that is not labelled is known to be no trigger of the corpus's types.
    pub has_every_trigger: bool,
    /// Words that are known to be no trigger, where the rest are not known.
    pub rejected: Vec<CharSpan>,
    /// Entity mentions, with their type as the role. EDNIL gives its arguments this way.
    pub entities: Vec<LabelledArgument>,
    /// Reading comprehension: questions about no event in particular.
    pub questions: Vec<Question>,
    pub layout: Layout,
}

/// How a corpus has written a document. Each part is empty where its format has no such thing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub tokens: Vec<CharSpan>,
    /// The first token of each sentence.
    pub sentence_starts: Vec<usize>,
    /// Entity mentions by their ids, which coreference files refer to.
    pub entity_ids: BTreeMap<String, CharSpan>,
    /// The document's line in its file.
    pub record: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LabelledEvent {
    pub event_type: String,
    pub trigger: CharSpan,
    pub modality: Option<Modality>,
    /// `None` where arguments were not labelled.
    pub arguments: Option<Vec<LabelledArgument>>,
    /// If only some roles were labelled, those. One of them with no argument has no answer.
    pub labelled_roles: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LabelledArgument {
    pub role: String,
    pub span: CharSpan,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: String,
    /// Any one of these is right. There are none if the text does not say.
    pub answers: Vec<CharSpan>,
}

impl LabelledEvent {
    pub fn new(
        event_type: impl Into<String>,
        trigger: CharSpan,
        arguments: Option<Vec<LabelledArgument>>,
    ) -> Self {
        Self { event_type: event_type.into(), trigger, modality: None, arguments, labelled_roles: None }
    }

    pub fn given_trigger(&self) -> GivenTrigger {
        GivenTrigger { event_type: self.event_type.clone(), span: self.trigger }
    }
}

impl LabelledArgument {
    pub fn new(role: impl Into<String>, span: CharSpan) -> Self {
        Self { role: role.into(), span }
    }
}

impl Corpus {
    /// Reads a file in any of the formats, plain or gzipped. The records' fields tell the format.
    /// A folder or an `.ann` file is brat standoff.
    pub fn read(path: &Path) -> Result<Self, Mistake> {
        if brat::is_brat(path) {
            return brat::read(path);
        }
        Self::parse(&path.display().to_string(), &read_unpacked(path)?)
    }

    pub fn parse(origin: &str, text: &str) -> Result<Self, Mistake> {
        let format = Format::of(text).or_else(|| text.lines().find_map(Format::of)).ok_or_else(|| {
            Mistake::new(origin, "holds no record of a known corpus format")
                .help("the formats are RAMS, WikiEvents/OneIE, QA-SRL and eventlens JSONL, one record a line, SQuAD, and a brat folder")
        })?;
        let parse_line = match format {
            Format::Squad => return squad::parse(origin, text),
            Format::Rams => rams::parse,
            Format::OneIe => oneie::parse,
            Format::QaSrl => qasrl::parse,
            Format::Records => parse_record,
            Format::Brat => unreachable!("no field of a record marks brat"),
        };
        let mut corpus = Self { format, documents: Vec::new(), mistakes: Vec::new() };
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            match parse_line(line) {
                Ok(mut document) => {
                    if document.id.is_empty() {
                        document.id = format!("{origin}:{number}");
                    }
                    document.layout.record = line.into();
                    corpus.documents.push(document);
                }
                Err(cause) => corpus.mistakes.push(Mistake::new(origin, cause).on_line(number)),
            }
        }
        Ok(corpus)
    }
}

impl Format {
    fn of(json: &str) -> Option<Self> {
        let fields: std::collections::HashMap<String, IgnoredAny> = serde_json::from_str(json).ok()?;
        let marks = [
            ("evt_triggers", Self::Rams),
            ("event_mentions", Self::OneIe),
            ("verbEntries", Self::QaSrl),
            ("text", Self::Records),
            ("data", Self::Squad),
        ];
        marks.into_iter().find(|(field, _)| fields.contains_key(*field)).map(|(_, format)| format)
    }
}

/// A file's text, whether it is plain or gzipped.
pub fn read_unpacked(path: &Path) -> Result<String, Mistake> {
    let unreadable = |error| Mistake::new(path.display(), error);
    let mut bytes = std::fs::read(path).map_err(unreadable)?;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        let packed = std::mem::take(&mut bytes);
        MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    Ok(crate::text::decode(&bytes))
}

fn from_json<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    serde_json::from_str(line).map_err(|error| json_cause(&error))
}

fn parse_record(line: &str) -> Result<LabelledDocument, String> {
    #[derive(Deserialize)]
    struct Unlinked {
        #[serde(default)]
        mentions: Vec<RecordArgument>,
    }
    let (record, Unlinked { mentions }) = (Record::parse(line)?, from_json(line)?);
    record.check_spans(mentions.iter().map(|mention| &mention.span))?;
    let labelled = |all: Vec<RecordArgument>| {
        Vec::from_iter(all.into_iter().map(|it| LabelledArgument::new(it.role, it.span.chars())))
    };
    let has_every_trigger = record.events.is_some();
    let events = record.events.into_iter().flatten().map(|event| LabelledEvent {
        modality: event.modality,
        ..LabelledEvent::new(event.event_type, event.trigger.chars(), event.arguments.map(labelled))
    });
    Ok(LabelledDocument {
        id: record.id.unwrap_or_default(),
        text: record.text,
        events: events.collect(),
        has_every_trigger,
        entities: labelled(mentions),
        ..LabelledDocument::default()
    })
}
