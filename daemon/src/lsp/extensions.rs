//! What the plugins use beyond standard LSP and the daemon's API. docs/editors.md describes it.

use std::path::{Path, PathBuf};

use eventlens_plugin_api::{Event, Modality, Span};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::{Range, Uri};

use super::buffer::Buffer;
use super::frames::{Card, Line};
use super::labels;
use super::text::Spanned;

/// `eventlens:/reports/a.pdf` is the text of that file, and `eventlens:/all.jsonl?ID` of one record.
const EXTRACTED: &str = "eventlens";

#[derive(Serialize, Deserialize)]
pub struct VisibleRanges {
    pub uri: Uri,
    pub ranges: Vec<Range>,
}

/// As a notification, it has the events and frames on and near the screen. As a request, all that are known.
#[derive(Serialize, Deserialize)]
pub struct Annotations {
    uri: Uri,
    version: i32,
    events: Vec<Annotation>,
    frames: Vec<FrameAnnotation>,
    /// How many are known in the whole document, and whether that is all of them.
    total: usize,
    complete: bool,
    error: Option<String>,
}

#[derive(Deserialize)]
pub struct AnnotationsParams {
    pub uri: Uri,
}

#[derive(Serialize, Deserialize)]
struct Annotation {
    id: String,
    #[serde(rename = "type")]
    event_type: String,
    label: String,
    modality: Option<Modality>,
    corrected: bool,
    #[serde(flatten)]
    trigger: Mark,
    arguments: Vec<MarkedArgument>,
}

/// Each role has its value as its text, and its first evidence as its range.
#[derive(Serialize, Deserialize)]
struct FrameAnnotation {
    #[serde(rename = "type")]
    subtype: String,
    label: String,
    #[serde(flatten)]
    trigger: Mark,
    roles: Vec<MarkedArgument>,
}

#[derive(Serialize, Deserialize)]
struct MarkedArgument {
    role: String,
    #[serde(flatten)]
    mark: Mark,
}

#[derive(Serialize, Deserialize)]
struct Mark {
    text: String,
    range: Range,
    score: f32,
}

/// The daemon has gone, and with it any subscriptions.
pub struct Disconnected;

impl Notification for VisibleRanges {
    type Params = Self;
    const METHOD: &str = "eventlens/visibleRanges";
}

impl Notification for Annotations {
    type Params = Self;
    const METHOD: &str = "eventlens/annotations";
}

impl Notification for Disconnected {
    type Params = serde_json::Value;
    const METHOD: &str = "eventlens/disconnected";
}

impl Annotations {
    /// `is_wanted` is asked of each trigger.
    pub fn new(uri: &Uri, buffer: &Buffer, is_wanted: impl Fn(Span) -> bool, most: usize) -> Self {
        let mark =
            |text: &str, span, score| Mark { text: text.into(), range: buffer.text.range(span), score };
        let annotation = |event: &Event| Annotation {
            id: event.id.clone(),
            event_type: event.event_type.clone(),
            label: labels::type_label(event),
            modality: event.modality,
            corrected: event.corrected,
            trigger: mark(&event.trigger.text, event.trigger.span(), event.score),
            arguments: (event.arguments.iter())
                .map(|it| MarkedArgument { role: it.role.clone(), mark: mark(&it.text, it.span(), it.score) })
                .collect(),
        };
        let frame = |card: &Card| {
            let role = |Line { role, value, evidence }: &Line| MarkedArgument {
                role: role.to_string(),
                mark: mark(value, *evidence.first().unwrap_or(&card.trigger), card.score),
            };
            FrameAnnotation {
                subtype: card.subtype.clone(),
                label: card.label.clone(),
                trigger: mark(&card.words, card.trigger, card.score),
                roles: card.roles.iter().map(role).collect(),
            }
        };
        Self {
            uri: uri.clone(),
            version: buffer.version,
            events: buffer
                .events
                .iter()
                .filter(|it| is_wanted(it.trigger.span()))
                .take(most)
                .map(annotation)
                .collect(),
            frames: buffer.frames.iter().filter(|it| is_wanted(it.trigger)).take(most).map(frame).collect(),
            total: buffer.events.len(),
            complete: buffer.is_complete,
            error: buffer.error.as_ref().map(|error| error.message.clone()),
        }
    }
}

/// The file and the record that an address stands for. A text with no file is taken to be in the
/// editor's folder, which gives it that folder's ontology and a place for its corrections.
pub fn document_of(uri: &Uri, folder: Option<&PathBuf>) -> (Option<PathBuf>, Option<String>) {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    match uri.scheme().as_str() {
        "file" if !uri.path().is_empty() => (path_of(uri), None),
        EXTRACTED => (path_of(uri), uri.query().map(|id| decoded(id.as_str()))),
        _ => (folder.map(|it| it.join(decoded(uri.as_str()).replace(['/', '\\', ':'], "-"))), None),
    }
}

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.to_file_path().filter(|path| path.is_absolute()).map(PathBuf::from)
}

pub fn extracted_text_uri(path: &Path) -> Option<Uri> {
    format!("{EXTRACTED}:{}", Uri::from_file_path(path)?.path()).parse().ok()
}
