//! `eventlens incidents`.

mod correcting;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use eventlens_formats::readers::{Listing, ReadOptions};
use eventlens_formats::writers::{Format, Output};
use eventlens_incidents::{Aliases, Selection, named, saved, write};
use eventlens_plugin_api::{FolderState, GetStatus, Grouping, Incidents, ListIncidents};

use self::correcting::Correcting;
pub use self::correcting::describe;
use super::daemon::as_client;
use super::extract::{self, check_output};
use super::period::{Period, note_undated};
use super::query::role_filter;
use super::status::summary;
use super::{Failures, ModelChoice};
use crate::incidents::Ledger;
use crate::server::{self, real_path};

const PAGE: usize = 10_000;

#[derive(Args)]
pub struct Options {
    /// Documents, collections, folders of them, or saved results of `extract` [default: the watched folders]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    period: Period,

    /// Keep only this type and its subtypes; may be repeated
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<String>,

    /// Keep incidents with these words in their `place` or among their `actor`s; may be repeated
    #[arg(long = "role", value_name = "ROLE[=WORDS]")]
    roles: Vec<String>,

    /// The same as `--role place=WORDS`
    #[arg(long, value_name = "WORDS")]
    place: Option<String>,

    /// Give totals by type, place, region, day, week, month or year
    #[arg(long, value_name = "KEYS", value_delimiter = ',', value_parser = named::<Grouping>)]
    count_by: Vec<Grouping>,

    /// A table of other names and parent places, besides any eventlens-aliases.csv above the documents
    #[arg(long, value_name = "FILE")]
    aliases: Option<PathBuf>,

    /// text, jsonl, csv or html [default: as the name of `--output` says, or else text]
    #[arg(long, value_enum, hide_possible_values = true)]
    format: Option<Format>,

    /// Write the table to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    model: ModelChoice,

    #[command(flatten)]
    correcting: Correcting,

    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let format = options.format.or_else(|| Format::of_path(options.output.as_ref()?)).unwrap_or_default();
    ensure!(
        format != Format::Brat,
        "brat labels texts, and cannot hold a table\nhelp: choose text, jsonl, csv or html"
    );
    let place = options.place.iter().map(|words| format!("place={words}"));
    let request = ListIncidents {
        since: options.period.since.clone(),
        until: options.period.until.clone(),
        undated: options.period.undated,
        types: options.types.clone(),
        roles: options.roles.iter().cloned().chain(place).map(|role| role_filter(&role)).collect(),
        count_by: options.count_by.clone(),
        aliases: options
            .aliases
            .as_ref()
            .map(std::path::absolute)
            .transpose()?
            .map(|it| it.display().to_string()),
        ..ListIncidents::default()
    };
    let selection = Selection::new(request.clone()).map_err(|cause| anyhow!(cause))?;
    options.aliases.iter().try_for_each(|file| Aliases::default().read(file))?;
    options.correcting.request()?;
    check_output(options.output.as_deref(), &[], options.aliases.as_deref().unwrap_or(Path::new("")))?;
    let mut output = Output::open(options.output.as_deref())?;
    let mut failures = Failures::default();
    let found = match options.paths.is_empty() {
        true => as_client(of_watched_folders(&options, request))?,
        false => of_paths(&options, &selection, &mut failures)?,
    };
    // A run in which everything failed leaves the last results where they are.
    if let Some(found) = found {
        write::write(&mut output.stream, &found, selection.count_by(), format)?;
        output.finish()?;
        note_undated(found.undated, "incident");
        if found.count + found.undated == 0 && format == Format::Text {
            eprintln!("note: no incidents");
        }
    }
    failures.exit_code()
}

/// `None` where there is no table to write.
fn of_paths(options: &Options, selection: &Selection, failures: &mut Failures) -> Result<Option<Incidents>> {
    let mut listing = Listing::of(&options.paths, options.output.as_deref());
    let aliases = options.aliases.as_ref().and_then(|file| file.canonicalize().ok());
    listing.documents.retain(|file| aliases.is_none() || file.canonicalize().ok() != aliases);
    check_output(options.output.as_deref(), &listing.documents, Path::new(""))?;
    let (mut ledger, mut read) = (Ledger::default(), 0);
    listing.documents.retain(|file| {
        let Some(results) = saved::read(file) else { return true };
        // One fault, such as a missing text, is on every line.
        let added =
            results.into_iter().try_for_each(|it| it.map(|it| ledger.add_all(&it)).inspect(|()| read += 1));
        added.unwrap_or_else(|mistake| failures.report(mistake));
        false
    });
    let choices = (options.model.clone(), options.reading.clone());
    read += extract::each(&listing, choices, failures, &mut |extraction| {
        ledger.add_all(extraction);
        Ok(())
    })?;
    if read == 0 {
        return Ok(None);
    }
    let roots = Vec::from_iter(
        options.paths.iter().filter_map(|path| std::path::absolute(path).ok()).map(|it| real_path(&it)),
    );
    ledger.look_again(roots.clone());
    ledger.settle(options.aliases.as_deref())?;
    if options.correcting.apply_to(&mut ledger, &roots)? {
        return Ok(None);
    }
    Ok(Some(ledger.table.list(selection)))
}

async fn of_watched_folders(options: &Options, request: ListIncidents) -> Result<Option<Incidents>> {
    let is_plain = options.model.model.is_none() && options.reading == ReadOptions::default();
    ensure!(
        is_plain,
        "watched folders are read as their eventlens.toml says\nhelp: set the option there, or name a PATH"
    );
    let (client, _) = server::connect().await?;
    let folders = client.request(GetStatus {}).await?.folders;
    if folders.is_empty() && io::stderr().is_terminal() {
        eprintln!("note: no folder is watched; name a PATH, or add one with `eventlens watch DIR`");
    }
    // A table that is handed in must not be short without a word.
    folders
        .iter()
        .filter(|it| it.state != FolderState::Ready)
        .for_each(|it| eprintln!("note: {}", summary(it)));
    if options.correcting.send_to(&client).await? {
        return Ok(None);
    }
    let request = ListIncidents { limit: Some(PAGE), ..request };
    let mut found = client.request(request.clone()).await?;
    while let after @ Some(_) = found.next.take() {
        let page = client.request(ListIncidents { after, ..request.clone() }).await?;
        found.incidents.extend(page.incidents);
        found.next = page.next;
    }
    Ok(Some(found))
}
