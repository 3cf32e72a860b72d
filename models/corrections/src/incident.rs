//! What is kept about a correction of the incident table. It names documents and quotes them, and holds
//! nothing that a model made.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IncidentCorrection {
    pub id: String,
    pub action: IncidentAction,
    pub at: Timestamp,
    /// For a fix, by field.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, String>,
    /// Those of its rows when it was made, the earliest first.
    pub reports: Vec<QuotedReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IncidentAction {
    Merge,
    Split,
    Fix,
    Reject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuotedReport {
    /// Relative to the workspace, unless it lies outside. It is compared, and never opened.
    pub document: String,
    /// Which document, in a file that holds several.
    pub record: Option<String>,
    /// Of the document's text and date, by which it is known after a move.
    pub digest: String,
    /// The one that first names the incident.
    pub sentence: String,
    /// Whether the document reported other incidents too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub among_others: bool,
    /// Whether a split takes it out of its row.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub apart: bool,
}

impl IncidentCorrection {
    /// It comes after `latest`, the time of the last one, even if that was made on a clock that is ahead.
    pub fn new(
        action: IncidentAction,
        values: BTreeMap<String, String>,
        reports: Vec<QuotedReport>,
        latest: Option<Timestamp>,
    ) -> Self {
        let next = latest.and_then(|latest| latest.checked_add(SignedDuration::from_millis(1)).ok());
        let at = Timestamp::now().max(next.unwrap_or_default());
        let id = format!("i{:011x}", xxh3_64(format!("{at} {reports:?}").as_bytes()) >> 20);
        Self { id, action, at, values, reports }
    }
}

impl QuotedReport {
    pub fn name_in(folder: &Path, file: &Path) -> String {
        file.strip_prefix(folder).unwrap_or(file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
