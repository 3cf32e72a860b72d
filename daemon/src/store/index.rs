//! The files of the watched folders, their documents and their events.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path};

use eventlens_events::{Event, distinct};
use eventlens_formats::Source;
use eventlens_incidents::Report;
use eventlens_plugin_api::{ChangeKind, Result};
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::database::Database;
use super::{IndexedFrame, changes, frames, reports, terms};
use crate::server::Interrupt;

/// An event's id is its file's id shifted by this, plus a number within the file. So a file's events
/// are one range of ids, in the table and in the full-text index alike.
pub(super) const FILE_SHIFT: u32 = 32;

const MIGRATIONS: &[&str] = &["
    CREATE TABLE files (
        id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, folder TEXT NOT NULL,
        stamp INTEGER, content INTEGER, recipe INTEGER, failure TEXT, warning TEXT,
        events INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE documents (
        id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL, name TEXT NOT NULL, line INTEGER,
        digest INTEGER NOT NULL, first_event INTEGER NOT NULL, events INTEGER NOT NULL,
        source TEXT NOT NULL, text TEXT NOT NULL);
    CREATE INDEX documents_by_file ON documents (file, name);
    CREATE TABLE events (id INTEGER PRIMARY KEY, document INTEGER NOT NULL, body TEXT NOT NULL);
    CREATE TABLE reports (
        document INTEGER NOT NULL, rank INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (document, rank));
    CREATE TABLE frames (
        document INTEGER NOT NULL, rank INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (document, rank));
    CREATE VIRTUAL TABLE terms USING fts5 (list, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
    CREATE TABLE changes (number INTEGER PRIMARY KEY, kind TEXT NOT NULL, path TEXT NOT NULL, name TEXT NOT NULL);
    CREATE TABLE origin (epoch TEXT NOT NULL);
    INSERT INTO origin VALUES (lower(hex(randomblob(6))));
", "
    ALTER TABLE files ADD COLUMN repeats INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE documents ADD COLUMN repeats INTEGER NOT NULL DEFAULT 0;
    -- Results stay until each file has been indexed again, which these two bring about.
    UPDATE files SET recipe = NULL;
    UPDATE documents SET digest = 0;
"];

pub struct Index {
    pub(super) database: Database,
    pub(super) written: watch::Sender<()>,
}

/// What a file's results were made from. All three are absent while it is only partly indexed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FileState {
    /// Of its size and times. Absent where these could hide a change.
    pub stamp: Option<i64>,
    pub content: Option<i64>,
    /// Of the model, the ontology and all else that shapes results.
    pub recipe: Option<i64>,
}

/// What went wrong with a file's documents, and what was odd about those that were read.
#[derive(Default)]
pub struct Remarks {
    pub failure: Option<String>,
    pub warning: Option<String>,
}

/// A file that is being indexed. Nothing is written for it once `interrupt` is set.
#[derive(Clone, Copy)]
pub struct FileRecord<'a> {
    pub folder: &'a str,
    pub path: &'a str,
    pub interrupt: &'a Interrupt,
}

pub struct IndexedDocument {
    pub source: Source,
    pub text: String,
    pub events: Vec<IndexedEvent>,
    pub frames: Vec<IndexedFrame>,
}

/// An event with all that a hit shows, so that a query reads no document.
#[derive(Clone, Serialize, Deserialize)]
pub struct IndexedEvent {
    pub id: String,
    pub event: Event,
    pub sentence: String,
    pub line: usize,
    /// In each unit of offsets.
    pub columns: [usize; 3],
    /// Where the trigger starts, and then each argument and each name that one stands for, in each unit.
    pub starts: Vec<[usize; 3]>,
    /// Which of the document's frames draws on its sentence.
    pub frame: Option<usize>,
}

impl Index {
    pub fn new(folder: &Path, emptied: impl Fn() + Send + Sync + 'static) -> Self {
        let database = Database::new(folder.join("index.db"), MIGRATIONS, emptied);
        Self { database, written: watch::Sender::default() }
    }

    pub fn problem(&self) -> Option<String> {
        self.database.problem()
    }

    /// A folder's files that are one of `paths` or lie under one.
    pub fn files(&self, folder: &str, paths: &[String]) -> Result<HashMap<String, FileState>> {
        self.database.read(|db| {
            let mut select = db.prepare_cached(
                "SELECT stamp, content, recipe, path FROM files
                 WHERE (path = ?2 OR (path >= ?3 AND path < ?3 || char(1114111))) AND folder = ?1",
            )?;
            let mut files = HashMap::new();
            for path in paths {
                let inside = format!("{}{MAIN_SEPARATOR}", path.trim_end_matches(MAIN_SEPARATOR));
                for file in select.query_map((folder, path, inside), |row| Ok((row.get(3)?, state(row)?)))? {
                    files.extend([file?]);
                }
            }
            Ok(files)
        })
    }

    pub fn file(&self, path: &str) -> Result<(FileState, Remarks)> {
        self.database.read(|db| {
            let mut select = db.prepare_cached(
                "SELECT stamp, content, recipe, failure, warning FROM files WHERE path = ?",
            )?;
            let found = select.query_row([path], |row| Ok((state(row)?, remarks(row, 3)?)));
            Ok(found.optional()?.unwrap_or_default())
        })
    }

    /// Takes a file over from another folder, which would otherwise remove it while it is being looked at.
    pub fn claim(&self, file: FileRecord) -> Result<()> {
        let update = "UPDATE files SET folder = ?1 WHERE path = ?2 AND folder <> ?1";
        let claim = |db: &Connection| db.prepare_cached(update)?.execute((file.folder, file.path)).map(drop);
        self.database.write(|db| if file.interrupt.is_set() { Ok(()) } else { claim(db) })
    }

    /// The row, name and digest of each of a file's documents.
    pub fn documents_of(&self, path: &str) -> Result<Vec<(i64, String, i64)>> {
        self.database.read(|db| {
            let mut select = db.prepare_cached(
                "SELECT id, name, digest FROM documents WHERE file = (SELECT id FROM files WHERE path = ?)",
            )?;
            select.query_map([path], |row| row.try_into())?.collect()
        })
    }

    /// Stores a document, in the place of the row `replaced`.
    pub fn put_document(
        &self,
        file: FileRecord,
        document: &IndexedDocument,
        reports: &[Report],
        digest: i64,
        replaced: Option<i64>,
    ) -> Result<()> {
        let IndexedDocument { source, text, events, frames } = document;
        let rows = Vec::from_iter(events.iter().map(|event| (json(event), terms::of_event(event))));
        let repeats = events.len() - distinct(events.iter().map(|it| &it.event));
        self.write(file.interrupt, |db| {
            let id = put_file(db, file, FileState::default())?;
            replaced.into_iter().try_for_each(|old| remove_document(db, old).map(drop))?;
            let first: i64 = db
                .prepare_cached("SELECT coalesce(max(id) + 1, ?1) FROM events WHERE id >= ?1 AND id < ?2")?
                .query_row([id << FILE_SHIFT, (id + 1) << FILE_SHIFT], |row| row.get(0))?;
            let row =
                db.prepare_cached("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.insert(
                    (id, &source.id, source.line, digest, first, rows.len(), json(source), text, repeats),
                )?;
            for (event, (body, terms)) in (first..).zip(&rows) {
                db.prepare_cached("INSERT INTO events VALUES (?, ?, ?)")?.execute((event, row, body))?;
                db.prepare_cached("INSERT INTO terms (rowid, list) VALUES (?, ?)")?
                    .execute((event, terms))?;
            }
            frames::put(db, row, frames)?;
            reports::put(db, row, reports)?;
            count_events(db, id, rows.len() as i64, repeats as i64)?;
            changes::record(db, ChangeKind::Indexed, file.path, &source.id)
        })
    }

    /// Marks a file as done, and removes the rows of the documents that it no longer holds.
    pub fn finish_file(
        &self,
        file: FileRecord,
        state: FileState,
        Remarks { failure, warning }: &Remarks,
        gone: &[i64],
    ) -> Result<()> {
        self.write(file.interrupt, |db| {
            let id = put_file(db, file, state)?;
            for &row in gone {
                if let Some(name) = remove_document(db, row)? {
                    changes::record(db, ChangeKind::Removed, file.path, &name)?;
                }
            }
            db.prepare_cached("UPDATE files SET warning = ? WHERE id = ?")?.execute((warning, id))?;
            let mut update =
                db.prepare_cached("UPDATE files SET failure = ?2 WHERE id = ?1 AND failure IS NOT ?2")?;
            if update.execute((id, failure))? > 0 && failure.is_some() {
                changes::record(db, ChangeKind::Failed, file.path, file.path)?;
            }
            Ok(())
        })
    }

    /// Removes files, unless another folder has taken them over.
    pub fn remove_files(&self, folder: &str, paths: &[String]) -> Result<()> {
        let remove = |db: &Connection, path: &String| {
            let mut delete =
                db.prepare_cached("DELETE FROM files WHERE path = ? AND folder = ? RETURNING id")?;
            let file: Option<i64> = delete.query_row((path, folder), |row| row.get(0)).optional()?;
            let mut select = db.prepare_cached("SELECT id FROM documents WHERE file = ?")?;
            for row in select.query_map([file], |row| row.get(0))?.collect::<Result<Vec<_>, _>>()? {
                changes::record(
                    db,
                    ChangeKind::Removed,
                    path,
                    &remove_document(db, row)?.unwrap_or_default(),
                )?;
            }
            Ok(())
        };
        let remove_all = |db: &Connection, paths: &[String]| paths.iter().try_for_each(|it| remove(db, it));
        paths.chunks(100).try_for_each(|paths| self.write(&Interrupt::default(), |db| remove_all(db, paths)))
    }

    /// Waits for any write that began before its job was dropped.
    pub fn await_writes(&self) -> Result<()> {
        self.database.write(|_| Ok(()))
    }

    /// The interrupt is checked within the transaction, so a write cannot follow the removal of its file.
    fn write(
        &self,
        interrupt: &Interrupt,
        write: impl FnOnce(&Connection) -> rusqlite::Result<()>,
    ) -> Result<()> {
        self.database.write(|db| if interrupt.is_set() { Ok(()) } else { write(db) })?;
        self.written.send_replace(());
        interrupt.check()
    }
}

fn put_file(db: &Connection, file: FileRecord, state: FileState) -> rusqlite::Result<i64> {
    let mut upsert = db.prepare_cached(
        "INSERT INTO files (path, folder, stamp, content, recipe) VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT DO UPDATE SET folder = ?2, stamp = ?3, content = ?4, recipe = ?5 RETURNING id",
    )?;
    upsert.query_row((file.path, file.folder, state.stamp, state.content, state.recipe), |row| row.get(0))
}

/// Gives the document's name, if it was there.
fn remove_document(db: &Connection, row: i64) -> rusqlite::Result<Option<String>> {
    let mut delete = db.prepare_cached(
        "DELETE FROM documents WHERE id = ? RETURNING file, name, first_event, events, repeats",
    )?;
    let removed: Option<(i64, String, i64, i64, i64)> =
        delete.query_row([row], |row| row.try_into()).optional()?;
    let Some((file, name, first, events, repeats)) = removed else { return Ok(None) };
    for event in first..first + events {
        db.prepare_cached("DELETE FROM events WHERE id = ?")?.execute([event])?;
        db.prepare_cached("DELETE FROM terms WHERE rowid = ?")?.execute([event])?;
    }
    db.prepare_cached("DELETE FROM reports WHERE document = ?")?.execute([row])?;
    db.prepare_cached("DELETE FROM frames WHERE document = ?")?.execute([row])?;
    count_events(db, file, -events, -repeats)?;
    Ok(Some(name))
}

fn count_events(db: &Connection, file: i64, events: i64, repeats: i64) -> rusqlite::Result<()> {
    db.prepare_cached("UPDATE files SET events = events + ?, repeats = repeats + ? WHERE id = ?")?
        .execute([events, repeats, file])
        .map(drop)
}

fn state(row: &Row) -> rusqlite::Result<FileState> {
    Ok(FileState { stamp: row.get(0)?, content: row.get(1)?, recipe: row.get(2)? })
}

pub(super) fn remarks(row: &Row, column: usize) -> rusqlite::Result<Remarks> {
    Ok(Remarks { failure: row.get(column)?, warning: row.get(column + 1)? })
}

pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored types are plain JSON")
}

pub(super) fn from_json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}
