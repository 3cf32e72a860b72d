//! The frames of the indexed documents.

use eventlens_events::Frame;
use eventlens_plugin_api::Result;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::Index;
use super::index::{from_json, json};

/// A frame with all that a client gets of it, so that its document need not be read.
#[derive(Clone, Serialize, Deserialize)]
pub struct IndexedFrame {
    pub frame: Frame,
    /// Where each of its mentions starts, in each unit of offsets.
    pub starts: Vec<[usize; 3]>,
}

pub(super) fn put(db: &Connection, document: i64, frames: &[IndexedFrame]) -> rusqlite::Result<()> {
    let mut insert = db.prepare_cached("INSERT INTO frames VALUES (?, ?, ?)")?;
    frames.iter().enumerate().try_for_each(|(rank, it)| insert.execute((document, rank, json(it))).map(drop))
}

pub(super) fn all(db: &Connection, document: i64) -> rusqlite::Result<Vec<IndexedFrame>> {
    let mut select = db.prepare_cached("SELECT body FROM frames WHERE document = ? ORDER BY rank")?;
    select.query_map([document], |row| from_json(row, 0))?.collect()
}

pub(super) fn one(db: &Connection, document: i64, rank: usize) -> rusqlite::Result<IndexedFrame> {
    let mut select = db.prepare_cached("SELECT body FROM frames WHERE document = ? AND rank = ?")?;
    select.query_row((document, rank), |row| from_json(row, 0))
}

impl Index {
    /// The frames of the document with this name in a file.
    pub fn frames(&self, path: &str, name: &str) -> Result<Vec<IndexedFrame>> {
        self.database.read(|db| {
            super::search::row_named(db, path, Some(name))?.map_or(Ok(Vec::new()), |row| all(db, row))
        })
    }
}
