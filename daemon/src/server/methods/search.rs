//! Queries and exports.

use std::io;

use eventlens_events::distinct;
use eventlens_formats::Extraction;
use eventlens_formats::writers::{WriteOptions, Writer};
use eventlens_plugin_api::{Code, Export, Exported, Hit, Matched, Page, Query, Result, StreamQuery, Token};

use super::absolute;
use super::extraction::locate;
use crate::incidents::{Ledger, Neighbours};
use crate::server::connection::Call;
use crate::server::real_path;
use crate::server::units::{Ruler, stored_event, stored_frame};
use crate::server::work::Analysis;
use crate::store::{Found, IndexedDocument, Search};

const USUAL_PAGE: usize = 100;
const LONGEST_PAGE: usize = 10_000;

/// The most bytes of an export that is sent in the answer.
const LONGEST_CONTENT: u64 = 256 << 20;

pub(super) fn page_length(limit: Option<usize>) -> Result<usize> {
    let cause = || format!("`limit` may be at most {LONGEST_PAGE}\nhelp: pass a page's `next` as `after`");
    Some(limit.unwrap_or(USUAL_PAGE))
        .filter(|&it| it <= LONGEST_PAGE)
        .ok_or_else(|| Code::INVALID_PARAMS.because(cause()))
}

/// A role's words also match what the watched folders' aliases say that they mean.
fn search(call: &Call, query: Query) -> Result<Search> {
    let folders = query.roles.iter().any(|it| !it.text.is_empty()).then(|| call.daemon.folders.paths());
    let aliases = Neighbours::of(folders.unwrap_or_default()).aliases(None);
    Search::new(query, aliases.map_err(|mistake| Code::INVALID_PARAMS.because(mistake))?)
}

pub fn query(call: &Call, query: Query) -> Result<Page> {
    let (limit, unit) = (page_length(query.limit)?, call.unit);
    let (is_first, search, index) = (query.after.is_none(), search(call, query)?, &call.daemon.index);
    let found = index.find(&search, limit)?;
    let undated = if is_first { index.undated(&search)? } else { None };
    let next = found.last().filter(|_| found.len() == limit).map(|last| last.row.to_string());
    let hits = found.into_iter().map(|Found { path, name, event: it, frame, .. }| Hit {
        event: stored_event(&it, unit),
        frame: frame.map(|frame| stored_frame(&frame, unit)),
        path,
        id: name,
        line: it.line,
        column: it.columns[unit as usize],
        sentence: it.sentence,
    });
    Ok(Page { hits: hits.collect(), next, undated })
}

pub fn stream(call: &Call, StreamQuery { query, token }: StreamQuery) -> Result<Exported> {
    each_match(call, query, &None, |IndexedDocument { source, text, events, frames }| {
        let ruler = Ruler::new(&text);
        let events = ruler.events(events.iter().map(|it| (&it.id, &it.event)), call.unit);
        let frames = frames.iter().map(|frame| stored_frame(frame, call.unit)).collect();
        let document = ruler.document(&source, events, frames, true);
        let source = serde_json::json!(source);
        call.connection.notify(&Matched { token: token.clone(), document, source })
    })
}

pub fn export(
    call: &Call,
    Export { format, query, path, id, with_text, output, progress }: Export,
) -> Result<Exported> {
    let invalid = |cause: &dyn std::fmt::Display| Code::INVALID_PARAMS.because(cause);
    let cannot_write = |error: io::Error| Code::STORAGE.because(error);
    let format =
        serde_json::from_value(format.into()).map_err(|error| invalid(&format!("format: {error}")))?;
    let scratch = output
        .is_none()
        .then(|| tempfile::tempdir_in(&call.daemon.home))
        .transpose()
        .map_err(cannot_write)?;
    let target = match &scratch {
        Some(scratch) => scratch.path().join("export"),
        None => real_path(absolute(output.as_deref().unwrap_or_default())?),
    };
    if path.as_ref().is_some_and(|path| real_path(path.as_ref()) == target) {
        return Err(invalid(&"`output` is the document itself, and would replace it"));
    }
    let options = WriteOptions { format, with_text, with_places: query.is_some() };
    let mut writer = Writer::open(Some(&target), options).map_err(cannot_write)?.headed_by(Ledger::default());
    let mut write = |extraction: &Extraction| writer.write(extraction).map_err(cannot_write);
    let mut exported = match (query, path) {
        (Some(query), None) => {
            each_match(call, query, &progress, |it| write(&Analysis::from(it).extraction))?
        }
        (None, Some(path)) => {
            let analysis = locate(call, &path, id.as_deref(), &progress)?.analysis;
            write(&analysis.extraction)?;
            let (events, distinct_events) = (analysis.ids.len(), distinct(&analysis.extraction.events));
            Exported { documents: 1, events, distinct_events, undated: None, content: None }
        }
        _ => return Err(invalid(&"give either `query` or `path`")),
    };
    call.interrupt.check()?;
    writer.finish().map_err(cannot_write)?;
    if scratch.is_some() {
        if !target.metadata().is_ok_and(|it| it.is_file() && it.len() <= LONGEST_CONTENT) {
            return Err(invalid(&"this export is a folder or is over 256 MiB, so it needs `output`"));
        }
        exported.content = Some(std::fs::read_to_string(target).map_err(cannot_write)?);
    }
    Ok(exported)
}

/// One document is in memory at a time, and the index is not held while `visit` waits for a client.
fn each_match(
    call: &Call,
    query: Query,
    progress: &Option<Token>,
    mut visit: impl FnMut(IndexedDocument) -> Result<()>,
) -> Result<Exported> {
    let (search, index) = (search(call, query)?, &call.daemon.index);
    let matches = index.matches(&search)?;
    let undated = index.undated(&search)?;
    let mut exported = Exported { documents: 0, events: 0, distinct_events: 0, undated, content: None };
    for (done, found) in (1..).zip(&matches) {
        call.interrupt.check()?;
        if let Some(document) = index.load(&search, found)? {
            exported.documents += 1;
            exported.events += document.events.len();
            exported.distinct_events += distinct(document.events.iter().map(|it| &it.event));
            visit(document)?;
        }
        if done % 100 == 0 || done == matches.len() {
            call.progress(progress, "writing documents", done, Some(matches.len()));
        }
    }
    Ok(exported)
}
