//! Queries. The full-text index finds candidates in order, and each is then checked exactly.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use eventlens_events::ontology::type_matches;
use eventlens_incidents::Aliases;
use eventlens_plugin_api::{Code, Query, Result, RoleFilter};
use globset::GlobSet;
use rusqlite::{Connection, OptionalExtension};

use super::days::Days;
use super::index::{FILE_SHIFT, from_json};
use super::{Index, IndexedDocument, IndexedEvent, IndexedFrame, frames, terms};
use crate::watch::globs;

/// After this many candidates in unwanted files, it is quicker to search again from the next wanted one.
const MOST_SKIPPED: usize = 256;

const MOST_CONDITIONS: usize = 200;

/// A query that has been checked.
#[derive(Clone)]
pub struct Search {
    query: Query,
    aliases: Aliases,
    expression: Option<String>,
    /// For the events that are left out only because they have no date.
    undated: Option<String>,
    paths: Option<GlobSet>,
    /// The first event id to look at.
    first: i64,
}

pub struct Found {
    pub row: i64,
    pub path: String,
    /// The document's.
    pub name: String,
    pub event: IndexedEvent,
    pub frame: Option<IndexedFrame>,
}

/// A document with matches, and the most of them that are wanted.
pub struct Match {
    path: String,
    line: Option<usize>,
    name: String,
    row: i64,
    events: usize,
}

impl Search {
    pub fn new(query: Query, aliases: Aliases) -> Result<Self> {
        let invalid = |cause: &str| Code::INVALID_PARAMS.because(cause);
        if query.min_score.is_some_and(|score| !(0.0..=1.0).contains(&score)) {
            return Err(invalid("`min_score` is a number from 0 to 1"));
        }
        // The full-text index knows nothing of aliases, so it is asked only for such a filter's role.
        let mut indexed = query.clone();
        indexed.roles.iter_mut().filter(|it| aliases.knows(&it.text)).for_each(|it| it.text.clear());
        let expression = terms::of_query(&indexed);
        if expression.as_ref().is_some_and(|it| it.matches('"').count() > 2 * MOST_CONDITIONS) {
            return Err(invalid(&format!("a query may have at most {MOST_CONDITIONS} words")));
        }
        let days = Days::of(&query).map_err(|cause| invalid(&cause))?;
        let undated = days.as_ref().filter(|days| days.leaves_out_undated());
        let undated = undated.and_then(|_| terms::within(expression.clone(), Some(&Days::UNDATED)));
        let expression = terms::within(expression, days.as_ref());
        let after = query.after.as_ref().map_or(Ok(0), |after| after.parse::<i64>());
        let first = after.map_err(|_| invalid("`after` must be the `next` of a page"))?.saturating_add(1);
        let paths = globs(&query.paths, false, |glob| match Path::new(glob).is_absolute() {
            true => glob.into(),
            false => format!("**/{glob}"),
        });
        Ok(Self {
            expression,
            undated,
            paths: paths.map_err(|cause| invalid(&cause))?,
            first,
            query,
            aliases,
        })
    }

    /// Whether an event meets the conditions. It loses the arguments that score too little.
    fn admits(&self, IndexedEvent { event, sentence, .. }: &mut IndexedEvent) -> bool {
        let Query { words, types, roles, min_score, .. } = &self.query;
        let least = min_score.unwrap_or(0.0);
        event.arguments.retain(|argument| argument.score >= least);
        let is_filled = |RoleFilter { role, text }: &RoleFilter| {
            let in_role =
                |name: &str| role.as_ref().is_none_or(|role| terms::words(role) == terms::words(name));
            let is_known = self.aliases.knows(text);
            let fits = |words: &str| holds(words, text) || is_known && self.aliases.matches(words, text);
            event.arguments.iter().any(|it| in_role(&it.role) && it.mentions().any(|it| fits(&it.text)))
        };
        event.score >= least
            && (types.is_empty() || types.iter().any(|filter| type_matches(filter, &event.event_type)))
            && roles.iter().all(is_filled)
            && (!terms::words(words).is_empty() || holds(sentence, words))
    }

    fn admits_frame(&self, it: &IndexedFrame) -> bool {
        self.query.min_score.is_none_or(|least| it.frame.score >= least)
    }

    /// Visits the matches among some event ids, in order.
    fn scan(
        &self,
        db: &Connection,
        mut ids: Range<i64>,
        paths: Option<&GlobSet>,
        mut visit: impl FnMut(i64, i64, IndexedEvent) -> ControlFlow<()>,
    ) -> rusqlite::Result<()> {
        let mut candidates = db.prepare_cached(match self.expression {
            Some(_) => {
                "SELECT rowid FROM terms WHERE terms MATCH ?3 AND rowid >= ?1 AND rowid < ?2 ORDER BY rowid"
            }
            None => "SELECT id FROM events WHERE id >= ?1 AND id < ?2 AND ?3 IS NULL ORDER BY id",
        })?;
        let mut events = db.prepare_cached("SELECT document, body FROM events WHERE id = ?")?;
        let mut wanted = -1;
        'seek: loop {
            let mut rows = candidates.query((ids.start, ids.end, &self.expression))?;
            let mut skipped = 0;
            while let Some(row) = rows.next()? {
                let id: i64 = row.get(0)?;
                if let Some(paths) = paths.filter(|_| id >> FILE_SHIFT > wanted) {
                    let Some(next) = next_file(db, id >> FILE_SHIFT, paths)? else { return Ok(()) };
                    (wanted, skipped) = (next, 0);
                }
                if id >> FILE_SHIFT < wanted {
                    skipped += 1;
                    if skipped > MOST_SKIPPED {
                        ids.start = wanted << FILE_SHIFT;
                        continue 'seek;
                    }
                    continue;
                }
                let (document, mut event) =
                    events.query_row([id], |row| Ok((row.get(0)?, from_json(row, 1)?)))?;
                if self.admits(&mut event) && visit(id, document, event).is_break() {
                    break;
                }
            }
            return Ok(());
        }
    }

    /// The first `limit` matches, each with its id and its document's row.
    fn first<T>(
        &self,
        db: &Connection,
        limit: usize,
        keep: impl Fn(i64, i64, IndexedEvent) -> T,
    ) -> rusqlite::Result<Vec<T>> {
        let mut found = Vec::new();
        self.scan(db, self.first..i64::MAX, self.paths.as_ref(), |id, document, event| {
            found.push(keep(id, document, event));
            if found.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        found.truncate(limit);
        Ok(found)
    }
}

impl Index {
    pub fn find(&self, search: &Search, limit: usize) -> Result<Vec<Found>> {
        self.database.read(|db| {
            let found = search.first(db, limit, |row, document, event| (row, document, event))?;
            let placed = |(row, document, event): (_, _, IndexedEvent)| {
                let Match { path, name, .. } = matched(db, document, 0)?;
                let frame = event.frame.map(|rank| frames::one(db, document, rank)).transpose()?;
                Ok(Found { row, path, name, event, frame: frame.filter(|it| search.admits_frame(it)) })
            };
            found.into_iter().map(placed).collect()
        })
    }

    /// How many events a search leaves out only because they have no date. `None` if it has no such filter.
    pub fn undated(&self, search: &Search) -> Result<Option<usize>> {
        let Some(undated) = &search.undated else { return Ok(None) };
        let Query { words, roles, paths, min_score, .. } = &search.query;
        let are_plain = words.is_empty() || !terms::words(words).is_empty();
        let is_exact = are_plain && roles.is_empty() && paths.is_empty() && min_score.is_none();
        self.database.read(|db| {
            if is_exact {
                return db.query_row("SELECT count(*) FROM terms WHERE terms MATCH ?", [undated], |row| {
                    row.get(0)
                });
            }
            let (search, mut count) = (Search { expression: Some(undated.clone()), ..search.clone() }, 0);
            search.scan(db, 0..i64::MAX, search.paths.as_ref(), |_, _, _| {
                count += 1;
                ControlFlow::Continue(())
            })?;
            Ok(Some(count))
        })
    }

    /// The documents that hold a query's matches, by path and line.
    pub fn matches(&self, search: &Search) -> Result<Vec<Match>> {
        let mut matches: Vec<Match> = self.database.read(|db| {
            let found =
                search.first(db, search.query.limit.unwrap_or(usize::MAX), |_, document, _| document)?;
            let most = |events: &[i64]| search.query.limit.map_or(usize::MAX, |_| events.len());
            found.chunk_by(i64::eq).map(|events| matched(db, events[0], most(events))).collect()
        })?;
        matches.sort_by(|a, b| (Path::new(&a.path), a.line).cmp(&(Path::new(&b.path), b.line)));
        Ok(matches)
    }

    /// A matched document as it is now, with the events that still match.
    pub fn load(&self, search: &Search, found: &Match) -> Result<Option<IndexedDocument>> {
        let mut document = self.database.read(|db| match load(db, search, found.row)? {
            Some(document) => Ok(Some(document)),
            None => load_named(db, search, &found.path, Some(&found.name)),
        })?;
        document.iter_mut().for_each(|document| document.events.truncate(found.events));
        Ok(document.filter(|document| !document.events.is_empty()))
    }

    /// The document with this name in a file, or else the file's first.
    pub fn document(&self, path: &str, name: Option<&str>) -> Result<Option<IndexedDocument>> {
        let all = Search::new(Query::default(), Aliases::default())?;
        self.database.read(|db| load_named(db, &all, path, name))
    }
}

fn matched(db: &Connection, row: i64, events: usize) -> rusqlite::Result<Match> {
    db.prepare_cached(
        "SELECT path, line, name FROM documents JOIN files ON files.id = file WHERE documents.id = ?",
    )?
    .query_row([row], |it| Ok(Match { path: it.get(0)?, line: it.get(1)?, name: it.get(2)?, row, events }))
}

fn load_named(
    db: &Connection,
    search: &Search,
    path: &str,
    name: Option<&str>,
) -> rusqlite::Result<Option<IndexedDocument>> {
    row_named(db, path, name)?.map_or(Ok(None), |row| load(db, search, row))
}

pub(super) fn row_named(db: &Connection, path: &str, name: Option<&str>) -> rusqlite::Result<Option<i64>> {
    // One statement for both cases would not use the index on names.
    let mut select = db.prepare_cached(&format!(
        "SELECT id FROM documents WHERE file = (SELECT id FROM files WHERE path = ?1) AND {} ORDER BY line LIMIT 1",
        if name.is_some() { "name = ?2" } else { "?2 IS NULL" }
    ))?;
    select.query_row((path, name), |row| row.get(0)).optional()
}

fn load(db: &Connection, search: &Search, row: i64) -> rusqlite::Result<Option<IndexedDocument>> {
    let mut select = db.prepare_cached(
        "SELECT first_event, first_event + events, source, text FROM documents WHERE id = ?",
    )?;
    let found = select.query_row([row], |it| Ok((it.get(0)?, it.get(1)?, from_json(it, 2)?, it.get(3)?)));
    let Some((first, end, source, text)) = found.optional()? else { return Ok(None) };
    let mut events = Vec::new();
    search.scan(db, search.first.max(first)..end, None, |_, _, event| {
        events.push(event);
        ControlFlow::Continue(())
    })?;
    let frames = frames::all(db, row)?.into_iter().filter(|it| search.admits_frame(it)).collect();
    Ok(Some(IndexedDocument { source, text, events, frames }))
}

/// The first file from `file` on whose path is wanted.
fn next_file(db: &Connection, file: i64, paths: &GlobSet) -> rusqlite::Result<Option<i64>> {
    let mut select = db.prepare_cached("SELECT id, path FROM files WHERE id >= ? ORDER BY id")?;
    let mut rows = select.query([file])?;
    while let Some(row) = rows.next()? {
        if paths.is_match(row.get_ref(1)?.as_str()?) {
            return row.get(0);
        }
    }
    Ok(None)
}

/// Whether a text holds some words in a row, or else some marks that are no words, such as "$".
fn holds(text: &str, wanted: &str) -> bool {
    match &terms::words(wanted)[..] {
        [] => text.contains(wanted.trim()),
        wanted => terms::words(text).windows(wanted.len()).any(|words| words == wanted),
    }
}
