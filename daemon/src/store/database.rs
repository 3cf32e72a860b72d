//! One SQLite file: opened when it is first needed, migrated, and made anew when it is damaged.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eventlens_plugin_api::{Code, Error, Result};
use parking_lot::{Mutex, RwLock};
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use crate::server::private_file;

const IDLE_READERS: usize = 4;

pub struct Database {
    path: PathBuf,
    /// Each takes the schema to the next version. Add to the end, and never edit one that has shipped.
    migrations: &'static [&'static str],
    connections: RwLock<Option<Connections>>,
    problem: Mutex<Option<String>>,
    /// Told when the contents have been thrown away.
    emptied: Box<dyn Fn() + Send + Sync>,
}

struct Connections {
    writer: Mutex<Connection>,
    readers: Mutex<Vec<Connection>>,
    /// Tells these from the connections to a file that has replaced this one.
    identity: Arc<()>,
}

impl Database {
    pub fn new(
        path: PathBuf,
        migrations: &'static [&'static str],
        emptied: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let (connections, problem) = Default::default();
        Self { path, migrations, connections, problem, emptied: Box::new(emptied) }
    }

    /// The last fault, until a write succeeds.
    pub fn problem(&self) -> Option<String> {
        self.problem.lock().clone()
    }

    /// Reads from one snapshot. `read` must not wait for anything else.
    pub fn read<T>(&self, read: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.with_connections(|connections| {
            let idle = connections.readers.lock().pop();
            let mut reader = idle.map_or_else(|| Connection::open(&self.path), Ok)?;
            let found = read(&*reader.transaction()?)?;
            let mut idle = connections.readers.lock();
            if idle.len() < IDLE_READERS {
                idle.push(reader);
            }
            Ok(found)
        })
    }

    /// Writes in one transaction.
    pub fn write<T>(&self, write: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.with_connections(|connections| {
            let mut writer = connections.writer.lock();
            let before = writer.total_changes();
            let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let outcome = write(&transaction)?;
            transaction.commit()?;
            if writer.total_changes() != before {
                *self.problem.lock() = None;
            }
            Ok(outcome)
        })
    }

    fn with_connections<T>(&self, work: impl FnOnce(&Connections) -> rusqlite::Result<T>) -> Result<T> {
        let (outcome, identity) = loop {
            if let Some(connections) = &*self.connections.read() {
                break (work(connections), connections.identity.clone());
            }
            self.open().map_err(|error| self.fault(&error))?;
        };
        outcome.map_err(|error| {
            if !is_damage(&error) {
                return self.fault(&error);
            }
            let mut connections = self.connections.write();
            if connections.take_if(|it| Arc::ptr_eq(&it.identity, &identity)).map(drop).is_some() {
                self.discard(&error);
            }
            let path = self.path.display();
            Code::STORAGE.because(format!("{path} was damaged, and is being made again from your files"))
        })
    }

    fn open(&self) -> rusqlite::Result<()> {
        let mut connections = self.connections.write();
        if connections.is_none() {
            let writer = match self.migrated() {
                Err(error) if is_damage(&error) => {
                    self.discard(&error);
                    self.migrated()?
                }
                outcome => outcome?,
            };
            let (readers, identity) = Default::default();
            *connections = Some(Connections { writer: writer.into(), readers, identity });
        }
        Ok(())
    }

    fn migrated(&self) -> rusqlite::Result<Connection> {
        // SQLite gives its other files the permissions of this one, and reports what is wrong with it.
        if !self.path.exists() {
            private_file(&self.path).ok();
        }
        let mut connection = Connection::open(&self.path)?;
        connection.set_prepared_statement_cache_capacity(32);
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 16777216",
        )?;
        let version: usize = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        // One that a later eventlens wrote is of no more use than a damaged one.
        let unknown = rusqlite::Error::IntegralValueOutOfRange(0, version as i64);
        for (done, migration) in (version + 1..).zip(self.migrations.get(version..).ok_or(unknown)?) {
            let transaction = connection.transaction()?;
            transaction.execute_batch(migration)?;
            transaction.pragma_update(None, "user_version", done)?;
            transaction.commit()?;
        }
        Ok(connection)
    }

    fn discard(&self, cause: &rusqlite::Error) {
        tracing::warn!(
            "{} is damaged or from a later version, and is made again: {cause}",
            self.path.display()
        );
        for suffix in ["-wal", "-shm", ""] {
            let mut path = self.path.clone().into_os_string();
            path.push(suffix);
            std::fs::remove_file(Path::new(&path)).ok();
        }
        (self.emptied)();
    }

    fn fault(&self, error: &rusqlite::Error) -> Error {
        let mut message = format!("cannot use {}: {error}", self.path.display());
        if let Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) = error.sqlite_error_code() {
            message += "\nhelp: if the disk is full, make room; indexing goes on by itself";
        }
        if self.problem.lock().replace(message.clone()).as_ref() != Some(&message) {
            tracing::error!("{message}");
        }
        Code::STORAGE.because(message)
    }
}

/// Whether the file holds something that eventlens cannot have written.
fn is_damage(error: &rusqlite::Error) -> bool {
    use rusqlite::Error::*;
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
        || matches!(
            error,
            FromSqlConversionFailure(..)
                | IntegralValueOutOfRange(..)
                | InvalidColumnType(..)
                | Utf8Error(..)
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIGRATIONS: &[&str] =
        &["CREATE TABLE t (a); INSERT INTO t VALUES (1)", "ALTER TABLE t ADD COLUMN b DEFAULT 10"];

    #[test]
    fn an_old_schema_is_migrated_and_a_later_one_is_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let open = |versions| Database::new(folder.path().join("db"), &MIGRATIONS[..versions], || ());
        let number = |database: Database, sql| database.read(|db| db.query_row(sql, [], |row| row.get(0)));
        open(1).write(|db| db.execute("UPDATE t SET a = 2", [])).unwrap();
        assert_eq!(number(open(2), "SELECT a + b FROM t"), Ok(12));
        assert_eq!(number(open(1), "SELECT a FROM t"), Ok(1));
    }
}
