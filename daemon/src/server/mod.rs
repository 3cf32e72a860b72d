//! The daemon: its shared state, its connections and the methods that they answer.

mod buffer;
mod connection;
mod finalise;
mod launch;
mod listen;
mod methods;
mod scheduler;
mod units;
mod work;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eventlens_extractor::Precision;
use tokio::sync::{Semaphore, watch};

pub use self::launch::{connect, stop};
pub use self::listen::{serve_socket, serve_stdio};
use self::scheduler::Scheduler;
pub(crate) use self::scheduler::{Interrupt, Priority};
pub(crate) use self::work::{Work, side_by_side, steps};
use crate::models::{Lens, Models};
use crate::store::{Cache, Index};
use crate::watch::{Folders, Queue, Sentry};

/// More requests than this for the model wait their turn before they take a thread and memory.
const MOST_AT_MODEL: usize = 64;

pub(crate) struct Daemon {
    pub home: PathBuf,
    pub index: Index,
    pub cache: Cache,
    pub models: Models,
    llm: methods::LastLlm,
    pub scheduler: Scheduler,
    pub folders: Arc<Folders>,
    pub queue: Queue,
    pub sentry: Sentry,
    incidents: methods::IncidentTable,
    /// Fires when any file's settings may have changed.
    refreshed: watch::Sender<()>,
    at_model: Arc<Semaphore>,
    stopped: Interrupt,
}

impl Daemon {
    /// Needs a tokio runtime.
    fn start(home: &Path) -> io::Result<Arc<Self>> {
        let (folders, refreshed) = (Arc::new(Folders::load(home)?), watch::Sender::default());
        let (to_scan, to_reload, mut refreshes) = (folders.clone(), folders.clone(), refreshed.subscribe());
        tokio::spawn(async move {
            while refreshes.changed().await.is_ok() {
                to_reload.reload();
            }
        });
        let daemon = Arc::new(Self {
            home: home.into(),
            index: Index::new(home, move || to_scan.scan(None)),
            cache: Cache::new(home),
            models: Models::new(Precision::Int8),
            llm: Default::default(),
            scheduler: Scheduler::new(),
            queue: Queue::default(),
            sentry: Sentry::new(refreshed.clone()),
            incidents: methods::IncidentTable::default(),
            at_model: Semaphore::new(MOST_AT_MODEL).into(),
            stopped: Interrupt::default(),
            folders,
            refreshed,
        });
        daemon.start_watching();
        Ok(daemon)
    }

    /// Has every folder and buffer read its settings again. Those files whose recipe has changed are
    /// then indexed again, and those buffers are sent again.
    pub fn refresh(&self) {
        self.refreshed.send_replace(());
    }
}

/// A path as the index has it: with its folder's links resolved, as far as that folder exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let resolved = |above: &Path| {
        let below = path.strip_prefix(above).ok()?;
        Some(dunce::canonicalize(above).ok()?.components().chain(below.components()).collect())
    };
    path.ancestors().filter(|above| above.is_dir()).find_map(resolved).unwrap_or_else(|| path.into())
}

/// Opens a file for adding to. If it is new, only this user can read it.
pub(crate) fn private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).read(true).append(true).open(path)
}
