//! What `status` tells of the index.

use std::collections::HashMap;

use eventlens_plugin_api::{FailedFile, Result};

use super::index::remarks;
use super::{Index, Remarks};

/// How many failures are listed, and how many warnings.
const MOST_LISTED: usize = 1000;

#[derive(Default)]
pub struct Tally {
    pub folders: HashMap<String, Counts>,
    /// By path.
    pub failed: Vec<FailedFile>,
    pub warnings: Vec<FailedFile>,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub files: usize,
    pub events: usize,
    /// The events that mention an incident again.
    pub repeats: usize,
    pub failed: usize,
}

impl Index {
    pub fn tally(&self) -> Result<Tally> {
        self.database.read(|db| {
            let mut tally = Tally::default();
            let mut select =
                db.prepare_cached("SELECT folder, events, failure, warning, path, repeats FROM files")?;
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                let (folder, Remarks { failure, warning }) =
                    (tally.folders.entry(row.get(0)?).or_default(), remarks(row, 2)?);
                folder.files += 1;
                folder.events += row.get::<_, usize>(1)?;
                folder.repeats += row.get::<_, usize>(5)?;
                folder.failed += usize::from(failure.is_some());
                for (list, reason) in [(&mut tally.failed, failure), (&mut tally.warnings, warning)] {
                    if let Some(reason) = reason.filter(|_| list.len() < MOST_LISTED) {
                        list.push(FailedFile { path: row.get(4)?, reason });
                    }
                }
            }
            tally.failed.sort_by(|a, b| a.path.cmp(&b.path));
            tally.warnings.sort_by(|a, b| a.path.cmp(&b.path));
            Ok(tally)
        })
    }
}
