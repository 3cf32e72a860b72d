//! The log of recent changes to the index, which subscriptions read.

use std::fmt;
use std::str::FromStr;

use eventlens_plugin_api::{ChangeKind, Code, Error, Result};
use rusqlite::Connection;
use tokio::sync::watch;

use super::Index;
use super::index::{from_json, json};

const KEPT: i64 = 100_000;
const PAGE: usize = 256;

/// A place in the log. The epoch tells this index from one that was made again.
#[derive(Clone, Debug)]
pub struct Cursor {
    epoch: String,
    number: i64,
}

pub struct Change {
    pub cursor: Cursor,
    pub kind: ChangeKind,
    pub path: String,
    pub name: String,
}

pub(super) fn record(db: &Connection, kind: ChangeKind, path: &str, name: &str) -> rusqlite::Result<()> {
    let number =
        db.prepare_cached("INSERT INTO changes VALUES (NULL, ?, ?, ?)")?.insert((json(&kind), path, name))?;
    db.prepare_cached("DELETE FROM changes WHERE number <= ?")?.execute([number - KEPT]).map(drop)
}

impl Index {
    /// Wakes after each write.
    pub fn writes(&self) -> watch::Receiver<()> {
        self.written.subscribe()
    }

    pub fn cursor(&self) -> Result<Cursor> {
        self.database.read(last)
    }

    /// The next few changes.
    pub fn changes_after(&self, cursor: &Cursor) -> Result<Vec<Change>> {
        let changes = self.database.read(|db| {
            let Cursor { epoch, number } = last(db)?;
            if epoch != cursor.epoch || !(number - KEPT..=number).contains(&cursor.number) {
                return Ok(None);
            }
            let mut select =
                db.prepare_cached("SELECT * FROM changes WHERE number > ? ORDER BY number LIMIT ?")?;
            let changes = select.query_map((cursor.number, PAGE), |row| {
                let cursor = Cursor { epoch: epoch.clone(), number: row.get(0)? };
                Ok(Change { cursor, kind: from_json(row, 1)?, path: row.get(2)?, name: row.get(3)? })
            });
            changes?.collect::<Result<_, _>>().map(Some)
        })?;
        changes.ok_or_else(|| {
            Code::CURSOR_EXPIRED.because(format!(
                "the changes after {cursor} are no longer known\nhelp: query again, and subscribe with no cursor"
            ))
        })
    }
}

fn last(db: &Connection) -> rusqlite::Result<Cursor> {
    db.prepare_cached("SELECT epoch, (SELECT coalesce(max(number), 0) FROM changes) FROM origin")?
        .query_row([], |row| Ok(Cursor { epoch: row.get(0)?, number: row.get(1)? }))
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.epoch, self.number)
    }
}

impl FromStr for Cursor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts =
            text.split_once('-').and_then(|(epoch, number)| Some((epoch.into(), number.parse().ok()?)));
        let (epoch, number) =
            parts.ok_or_else(|| Code::INVALID_PARAMS.because(format!("{text:?} is not a cursor")))?;
        Ok(Self { epoch, number })
    }
}
