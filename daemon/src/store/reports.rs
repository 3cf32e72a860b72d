//! What the incident table needs of each document, so that making the table reads no text.

use eventlens_incidents::Report;
use eventlens_plugin_api::Result;
use rusqlite::Connection;

use super::Index;
use super::index::{from_json, json};

pub(super) fn put(db: &Connection, document: i64, reports: &[Report]) -> rusqlite::Result<()> {
    let mut insert = db.prepare_cached("INSERT INTO reports VALUES (?, ?, ?)")?;
    reports.iter().enumerate().try_for_each(|(rank, it)| insert.execute((document, rank, json(it))).map(drop))
}

impl Index {
    /// Visits each report with its file's path: those of the document with a path and a name, or else all.
    pub fn reports(&self, of: Option<(&str, &str)>, mut visit: impl FnMut(&str, Report)) -> Result<()> {
        let select = format!(
            "SELECT path, body FROM files JOIN documents ON file = files.id JOIN reports ON document = documents.id
             WHERE {}",
            if of.is_some() { "path = ?1 AND name = ?2" } else { "?1 IS ?2" }
        );
        self.database.read(|db| {
            let mut select = db.prepare_cached(&select)?;
            let mut rows = select.query(of.unzip())?;
            while let Some(row) = rows.next()? {
                visit(&row.get::<_, String>(0)?, from_json(row, 1)?);
            }
            Ok(())
        })
    }
}
