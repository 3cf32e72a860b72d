//! `eventlens corrections`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use eventlens_corrections::{Corrections, QuotedReport};
use eventlens_formats::readers::ReadOptions;
use eventlens_formats::writers::printable;
use eventlens_incidents::described;
use eventlens_plugin_api::{Correction, IncidentCorrection, ListCorrections, Undo};

use super::daemon::as_client;
use super::incidents;
use super::status::Format;
use crate::corrections::Workspaces;
use crate::server;

#[derive(Args)]
pub struct Options {
    /// A folder or a document
    #[arg(default_value = ".")]
    path: PathBuf,

    /// Take back the last step of this correction
    #[arg(long, value_name = "ID")]
    undo: Option<String>,

    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(Options { path, undo, format }: Options) -> Result<ExitCode> {
    let (exists, path) = (path.exists(), std::path::absolute(&path)?.display().to_string());
    let of_incidents = incident_corrections(path.as_ref(), undo.as_deref())?;
    let is_done = undo.is_some() && !of_incidents.is_empty();
    as_client(async {
        let (daemon, _) = server::connect().await?;
        let corrections = match undo {
            _ if is_done => Vec::new(),
            Some(id) => {
                vec![daemon.request(Undo { path: path.clone(), id: None, correction: Some(id) }).await?]
            }
            None => daemon.request(ListCorrections { path: path.clone(), id: None }).await?.corrections,
        };
        ensure!(
            exists || !corrections.is_empty() || !of_incidents.is_empty(),
            "{path}: no such file or folder"
        );
        for correction in corrections {
            let line = match format {
                Format::Text => describe(&correction),
                Format::Jsonl => serde_json::to_string(&correction)?,
            };
            writeln!(io::stdout(), "{line}")?;
        }
        for correction in of_incidents {
            let line = match format {
                Format::Text => incidents::describe(&correction),
                Format::Jsonl => serde_json::to_string(&correction)?,
            };
            writeln!(io::stdout(), "{line}")?;
        }
        Ok(ExitCode::SUCCESS)
    })
}

/// Those of the incident table that name a document at or below a path, or else the one that has been undone.
fn incident_corrections(path: &Path, undo: Option<&str>) -> Result<Vec<IncidentCorrection>> {
    let path = server::real_path(path);
    let Some(workspace) = Workspaces::new(ReadOptions::default()).at(&path)? else { return Ok(Vec::new()) };
    let (all, folder) = (workspace.corrections.incidents(), workspace.corrections.folder());
    let found = match undo {
        Some(id) => Vec::from_iter(Corrections::update(folder, |all| anyhow::Ok(all.undo_incident(id)))?),
        None => {
            let is_here = |report: &QuotedReport| folder.join(&report.document).starts_with(&path);
            let mut found = Vec::from_iter(all.iter().filter(|it| it.reports.iter().any(is_here)).cloned());
            found.sort_by_key(|it| it.at);
            found
        }
    };
    Ok(found.iter().map(|it| described(folder, it)).collect())
}

fn describe(correction: &Correction) -> String {
    let Correction { id, path, event_type, words, sentence, lost_arguments, .. } = correction;
    let place = correction.line.zip(correction.column).map(|(line, column)| format!(":{line}:{column}"));
    let note = match &lost_arguments[..] {
        _ if place.is_none() => " (its text is gone)".into(),
        [] => String::new(),
        lost => format!(" (gone from the text: {})", lost.join(", ")),
    };
    let action = serde_json::json!(correction.action);
    let (place, action) = (place.unwrap_or_default(), action.as_str().unwrap_or_default());
    let heading = format!("{path}{place}: {action} {event_type} \"{words}\" [{id}]{note}");
    format!("{}\n  {}", printable(&heading), printable(sentence))
}
