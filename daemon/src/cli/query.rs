//! `eventlens query`.

use std::io::{self, IsTerminal};
use std::path::{Component, Path};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use eventlens_events::ontology::type_matches;
use eventlens_formats::Extraction;
use eventlens_plugin_api::{
    Client, Exported, FolderState, GetStatus, ListOntologies, Matched, Notice, Query, RoleFilter,
    StreamQuery, Token,
};

use super::daemon::as_client;
use super::output::{Filter, OutputOptions};
use super::period::{Period, note_undated};
use super::status::{counted, counted_events, summary};
use crate::server;

#[derive(Args)]
pub struct Options {
    /// Words that must all be in the event's sentence or arguments
    words: Vec<String>,

    /// Keep events with these words in this role, or with the role at all; may be repeated
    #[arg(long = "role", value_name = "ROLE[=WORDS]")]
    roles: Vec<String>,

    /// Keep events in the files or folders that this matches; may be repeated
    #[arg(long = "path", value_name = "GLOB")]
    paths: Vec<String>,

    #[command(flatten)]
    period: Period,

    /// List at most this many events
    #[arg(long, value_name = "COUNT")]
    limit: Option<usize>,

    #[command(flatten)]
    filter: Filter,

    #[command(flatten)]
    output: OutputOptions,
}

pub fn run(options: Options) -> Result<ExitCode> {
    let query = Query {
        words: options.words.join(" "),
        types: options.filter.types,
        roles: options.roles.iter().map(|role| role_filter(role)).collect(),
        paths: options.paths.iter().flat_map(|glob| from_here(glob)).collect(),
        min_score: options.filter.min_score,
        since: options.period.since,
        until: options.period.until,
        undated: options.period.undated,
        limit: options.limit,
        after: None,
    };
    as_client(async {
        let (client, mut notices) = server::connect().await?;
        let mut writer = options.output.writer(true)?;
        let mut answer =
            std::pin::pin!(client.request(StreamQuery { query: query.clone(), token: Token::Number(0) }));
        // The answer comes after the last match, which may still be waiting in the channel.
        let mut exported = None;
        while exported.is_none() || !notices.is_empty() {
            tokio::select! {
                biased;
                Some(notice) = notices.recv() => if let Notice::Matched(matched) = notice {
                    writer.write(&extraction(matched)?)?;
                },
                answered = &mut answer, if exported.is_none() => exported = Some(answered?),
            }
        }
        writer.finish()?;
        note_undated(exported.as_ref().and_then(|it| it.undated).unwrap_or(0), "event mention");
        if io::stderr().is_terminal() {
            let found = exported.filter(|it| it.events > 0);
            if let Some(Exported { documents, events, distinct_events, .. }) = found {
                eprintln!(
                    "{} in {}",
                    counted_events(distinct_events, events),
                    counted(documents, "document")
                );
            }
            explain(&client, &query, found.is_none()).await?;
        }
        Ok(ExitCode::SUCCESS)
    })
}

pub(super) fn role_filter(given: &str) -> RoleFilter {
    let (role, text) = given.split_once('=').unwrap_or((given, ""));
    RoleFilter {
        role: Some(role.trim().into()).filter(|role: &String| !matches!(&**role, "" | "*")),
        text: text.into(),
    }
}

/// What a glob may mean: itself at any depth, or itself from the current folder, with links resolved.
fn from_here(glob: &str) -> Vec<String> {
    let path = Path::new(glob);
    let mut globs = Vec::from_iter((!path.starts_with(Component::CurDir)).then(|| glob.to_owned()));
    let absolute = server::real_path(&std::path::absolute(path).unwrap_or_default());
    // The part that exists is a name and no pattern.
    if let Some(known) = absolute.ancestors().find(|above| above.exists()) {
        let (whole, known) = (absolute.display().to_string(), known.display().to_string());
        globs.push(globset::escape(&known) + &whole[known.len()..]);
    }
    globs
}

fn extraction(Matched { document, source, .. }: Matched) -> Result<Extraction> {
    let (events, frames) = serde_json::from_slice(&serde_json::to_vec(&(document.events, document.frames))?)?;
    Ok(Extraction::new(serde_json::from_value(source)?, document.text.unwrap_or_default(), events, frames))
}

/// Tells a person at a terminal why results may be missing.
async fn explain(client: &Client, query: &Query, is_empty: bool) -> Result<()> {
    let folders = client.request(GetStatus {}).await?.folders;
    if folders.is_empty() {
        eprintln!("note: no folder is watched; add one with `eventlens watch DIR`");
    }
    folders
        .iter()
        .filter(|it| it.state != FolderState::Ready)
        .for_each(|it| eprintln!("note: {}", summary(it)));
    if is_empty && !(query.types.is_empty() && query.roles.is_empty()) {
        let mut ontologies = client.request(ListOntologies::default()).await?.ontologies;
        ontologies.retain(|ontology| folders.iter().any(|it| it.ontology.as_ref() == Some(&ontology.name)));
        let types = || ontologies.iter().flat_map(|ontology| &ontology.types);
        let is_role =
            |name: &str| types().flat_map(|it| &it.roles).any(|it| it.name.eq_ignore_ascii_case(name));
        let roles = query.roles.iter().flat_map(|it| &it.role).filter(|name| !is_role(name));
        let unknown = query.types.iter().filter(|name| !types().any(|it| type_matches(name, &it.name)));
        for (kind, name) in unknown.map(|name| ("type", name)).chain(roles.map(|name| ("role", name))) {
            eprintln!("note: no watched folder has a {kind} {name:?}; `eventlens ontology show` lists them");
        }
    }
    Ok(())
}
