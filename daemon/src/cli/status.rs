//! `eventlens status`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, ValueEnum};
use eventlens_formats::writers::printable;
use eventlens_plugin_api::{Folder, FolderState, GetStatus, Status};

use super::daemon::as_client;
use crate::server;

#[derive(Args)]
pub struct Options {
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, ValueEnum)]
pub enum Format {
    /// For reading
    Text,
    /// One JSON object a line
    Jsonl,
}

pub fn run(options: Options) -> Result<ExitCode> {
    as_client(async {
        let status = server::connect().await?.0.request(GetStatus {}).await?;
        let text = match options.format {
            Format::Text => describe(&status).join("\n"),
            Format::Jsonl => serde_json::to_string(&status)?,
        };
        writeln!(io::stdout(), "{text}")?;
        Ok(ExitCode::SUCCESS)
    })
}

fn describe(status: &Status) -> Vec<String> {
    let Status { pid, version, queue, requests, model, .. } = status;
    let in_memory = match (&status.loading, &status.loaded[..]) {
        (Some(loading), _) => format!("loading {loading}"),
        (None, []) => "loaded when first needed".into(),
        (None, loaded) => format!("in memory: {}", loaded.join(", ")),
    };
    let mut lines = vec![
        format!("eventlens {version}, pid {pid}"),
        format!("model: {model} ({})", printable(&in_memory)),
        format!("queue: {}, {}", counted(*queue, "file"), counted(*requests, "request")),
    ];
    lines.extend(status.problems.iter().map(|problem| format!("problem: {}", printable_lines(problem))));
    let headed = |heading: &str, items: Vec<String>| {
        let heading = (!items.is_empty()).then(|| format!("\n{heading}"));
        heading.into_iter().chain(items.into_iter().map(|item| format!("  {}", item.replace('\n', "\n  "))))
    };
    lines.extend(headed("folders:", status.folders.iter().map(summary).collect()));
    for (heading, files) in [("failed:", &status.failed), ("warnings:", &status.warnings)] {
        lines.extend(headed(heading, files.iter().map(|it| printable_lines(&it.reason)).collect()));
    }
    lines.extend(
        status
            .folders
            .is_empty()
            .then(|| "\nNo folder is watched. Add one with `eventlens watch DIR`.".into()),
    );
    lines
}

pub fn summary(folder: &Folder) -> String {
    let state = match folder.state {
        FolderState::Scanning => "scanning".into(),
        FolderState::Indexing => format!("indexing ({} to go)", counted(folder.queue, "file")),
        FolderState::Ready => "ready".into(),
        FolderState::Blocked => "held up".into(),
        FolderState::Offline => "offline (its results stay)".into(),
        FolderState::Missing => "moved or deleted".into(),
    };
    let mut parts =
        vec![state, counted(folder.files, "file"), counted_events(folder.distinct_events, folder.events)];
    parts.extend((folder.failed > 0).then(|| format!("{} failed", folder.failed)));
    parts.extend(folder.ontology.iter().map(|name| format!("ontology {name}")));
    parts.extend(folder.model.iter().map(|name| format!("model {name}")));
    let mut lines = vec![format!("{}: {}", folder.path, parts.join(", "))];
    lines.extend(folder.polling.iter().map(|reason| format!("polled, because {reason}")));
    lines.extend(folder.problem.clone());
    printable_lines(&lines.join("\n"))
}

/// A message, with its later lines set in.
pub fn printable_lines(message: &str) -> String {
    Vec::from_iter(message.lines().map(printable)).join("\n  ")
}

/// "2 events (5 mentions)"
pub fn counted_events(distinct: usize, mentions: usize) -> String {
    let events = counted(distinct, "event");
    if mentions == distinct { events } else { format!("{events} ({mentions} mentions)") }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
