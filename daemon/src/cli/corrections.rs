//! `eventlens corrections`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use eventlens_formats::writers::printable;
use eventlens_plugin_api::{Correction, ListCorrections, Undo};

use super::daemon::as_client;
use super::status::Format;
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
    as_client(async {
        let (daemon, _) = server::connect().await?;
        let corrections = match undo {
            Some(id) => {
                vec![daemon.request(Undo { path: path.clone(), id: None, correction: Some(id) }).await?]
            }
            None => daemon.request(ListCorrections { path: path.clone(), id: None }).await?.corrections,
        };
        ensure!(exists || !corrections.is_empty(), "{path}: no such file or folder");
        for correction in corrections {
            let line = match format {
                Format::Text => describe(&correction),
                Format::Jsonl => serde_json::to_string(&correction)?,
            };
            writeln!(io::stdout(), "{line}")?;
        }
        Ok(ExitCode::SUCCESS)
    })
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
