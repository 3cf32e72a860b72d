//! The options of `incidents` that correct the table in the place of writing it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;
use eventlens_formats::writers::printable;
use eventlens_incidents::{name_of, named};
use eventlens_plugin_api::{
    Client, CorrectIncidents, FixedValue, IncidentAction, IncidentCorrection, UndoIncidentCorrection,
};

use crate::incidents::Ledger;
use crate::server::real_path;

/// A row is named by its id, or by the id or path of one of its documents.
#[derive(Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Correcting (name a row by its id, or by one of its documents)")]
pub struct Correcting {
    /// Make these rows one
    #[arg(long, value_name = "ROW", num_args = 2..)]
    merge: Vec<String>,

    /// Move these documents or reports out of their row, into one of their own
    #[arg(long, value_name = "SOURCE", num_args = 1..)]
    split: Vec<String>,

    /// Set a row's date, place, type, dead, injured, missing or actors
    #[arg(long, value_names = ["ROW", "FIELD=VALUE"], num_args = 2..)]
    fix: Vec<String>,

    /// Take a row out of the table, as no incident
    #[arg(long, value_name = "ROW")]
    reject: Option<String>,

    /// Take back a correction; `eventlens corrections` lists them
    #[arg(long, value_name = "ID")]
    undo: Option<String>,
}

impl Correcting {
    pub fn request(&self) -> Result<Option<CorrectIncidents>> {
        let (fixed, values) = self.fix.split_at(self.fix.len().min(1));
        let actions = [
            (IncidentAction::Merge, &self.merge[..]),
            (IncidentAction::Split, &self.split),
            (IncidentAction::Fix, fixed),
            (IncidentAction::Reject, self.reject.as_slice()),
        ];
        let Some((action, targets)) = actions.into_iter().find(|it| !it.1.is_empty()) else {
            return Ok(None);
        };
        let value = |given: &String| {
            let (field, value) = given
                .split_once('=')
                .with_context(|| format!("{given:?} is not FIELD=VALUE, as in dead=12"))?;
            Ok(FixedValue { field: named(field).map_err(|cause| anyhow!(cause))?, value: value.into() })
        };
        let target = |name: &String| match std::path::absolute(name) {
            Ok(path) if path.is_file() => real_path(&path).display().to_string(),
            _ => name.clone(),
        };
        let (targets, values) =
            (targets.iter().map(target).collect(), values.iter().map(value).collect::<Result<_>>()?);
        Ok(Some(CorrectIncidents { action, targets, values }))
    }

    /// Whether there was anything to do. `roots` are the paths that the table was made from.
    pub fn apply_to(&self, ledger: &mut Ledger, roots: &[PathBuf]) -> Result<bool> {
        let root_of =
            |file: &Path| roots.iter().find(|root| root.is_dir() && file.starts_with(root)).cloned();
        let correction = match (&self.undo, self.request()?) {
            (Some(id), _) => {
                Some(ledger.table.undo(id)?.with_context(|| format!("the table has no correction {id:?}"))?)
            }
            (_, request) => request.map(|request| ledger.correct(&request, root_of)).transpose()?,
        };
        self.confirm(correction)
    }

    /// Whether there was anything to do.
    pub async fn send_to(&self, daemon: &Client) -> Result<bool> {
        self.confirm(match (self.undo.clone(), self.request()?) {
            (Some(correction), _) => Some(daemon.request(UndoIncidentCorrection { correction }).await?),
            (_, Some(request)) => Some(daemon.request(request).await?),
            _ => None,
        })
    }

    fn confirm(&self, correction: Option<IncidentCorrection>) -> Result<bool> {
        let Some(correction) = correction else { return Ok(false) };
        writeln!(
            io::stdout(),
            "{}{}",
            if self.undo.is_some() { "undone: " } else { "" },
            describe(&correction)
        )?;
        Ok(true)
    }
}

pub fn describe(
    IncidentCorrection { id, action, values, path, sources, sentence }: &IncidentCorrection,
) -> String {
    let values = String::from_iter(values.iter().map(|it| format!(" {}={}", name_of(it.field), it.value)));
    let heading =
        format!("{path}: {}{values} in the incident of {} [{id}]", name_of(action), sources.join(", "));
    format!("{}\n  {}", printable(&heading), printable(sentence))
}
