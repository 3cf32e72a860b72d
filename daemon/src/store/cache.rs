//! The model's results, by the text that produced them. A fault here costs only time.

use std::path::Path;

use eventlens_extractor::Key;
use rusqlite::OptionalExtension;

use super::database::Database;

/// About 300 MB. The oldest go first.
const MOST_RESULTS: i64 = 2_000_000;

const MIGRATIONS: &[&str] =
    &["CREATE TABLE results (age INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE, result TEXT NOT NULL)"];

pub struct Cache(Database);

impl Cache {
    pub fn new(folder: &Path) -> Self {
        Self(Database::new(folder.join("cache.db"), MIGRATIONS, || ()))
    }

    pub fn get(&self, key: Key) -> Option<String> {
        let found = self.0.read(|db| {
            let mut select = db.prepare_cached("SELECT result FROM results WHERE key = ?")?;
            select.query_row([key.to_le_bytes()], |row| row.get(0)).optional()
        });
        found.ok()?
    }

    pub fn put(&self, key: Key, result: &str) {
        let put = self.0.write(|db| {
            let mut insert = db.prepare_cached("REPLACE INTO results (key, result) VALUES (?, ?)")?;
            let age = insert.insert((key.to_le_bytes(), result))?;
            db.prepare_cached("DELETE FROM results WHERE age <= ?")?.execute([age - MOST_RESULTS])
        });
        put.ok();
    }

    pub fn problem(&self) -> Option<String> {
        self.0.problem()
    }
}
