//! The system's file events for one folder, turned into hints.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eventlens_formats::readers::is_document;
use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, WatchPathConfig, Watcher,
};

use super::inbox::{Activity, Inbox};
use super::sentry::is_setting;

/// inotify takes one watch a folder, and reports when a file is closed.
const IS_INOTIFY: bool = cfg!(target_os = "linux");

/// The most watches that one watched folder may take from those that all of the user's programs share.
const LIMIT_VARIABLE: &str = "EVENTLENS_WATCH_LIMIT";

pub struct Listener {
    watcher: RecommendedWatcher,
    root: PathBuf,
    watched: BTreeSet<PathBuf>,
    limit: usize,
}

impl Listener {
    /// The error says why the folder must be polled.
    pub fn new(root: &Path, inbox: Arc<Inbox>) -> Result<Self, String> {
        // Reads are masked, so the daemon's own cause no events.
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let watcher = RecommendedWatcher::new(move |event| pass_on(event, &inbox), config).map_err(reason)?;
        let limit = std::env::var(LIMIT_VARIABLE).ok().and_then(|limit| limit.parse().ok());
        Ok(Self { watcher, root: root.into(), watched: BTreeSet::new(), limit: limit.unwrap_or(usize::MAX) })
    }

    /// Listens to a folder or a link. Only what a walk finds is listened to, so ignored folders cost nothing.
    pub fn add(&mut self, path: &Path, is_link: bool) -> Result<(), String> {
        if !(IS_INOTIFY || is_link || path == self.root) {
            return Ok(());
        }
        self.watched.insert(path.into());
        let mode = if IS_INOTIFY { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };
        let added = match self.watched.len() > self.limit {
            true => Err(notify::Error::new(ErrorKind::MaxFilesWatch)),
            false => {
                self.watcher.watch_with(path, WatchPathConfig::new(mode).with_dereference_symlinks(true))
            }
        };
        match added {
            // The walk reports a folder that is gone or closed to this user.
            Err(error) if !matches!(error.kind, ErrorKind::PathNotFound | ErrorKind::Io(_)) => {
                Err(reason(error))
            }
            _ => Ok(()),
        }
    }

    /// Stops listening to all under `path` that a walk of it no longer found.
    pub fn keep_only(&mut self, path: &Path, found: &BTreeSet<PathBuf>) {
        let from = self.watched.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        let under = from.take_while(|it| it.starts_with(path));
        for gone in Vec::from_iter(under.filter(|it| !found.contains(*it)).cloned()) {
            self.watcher.unwatch(&gone).ok();
            self.watched.remove(&gone);
        }
    }
}

fn pass_on(event: notify::Result<notify::Event>, inbox: &Inbox) {
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
        return inbox.order(|orders| orders.scan = true);
    };
    let activity = match event.kind {
        EventKind::Access(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
            Activity::Finished
        }
        EventKind::Modify(ModifyKind::Data(_)) if IS_INOTIFY => Activity::Writing,
        _ => Activity::Touched,
    };
    for path in event.paths {
        let is_ignore_file = path.ends_with(".gitignore") || path.ends_with(".ignore");
        if let Some(folder) = path.parent().filter(|_| is_ignore_file) {
            inbox.hint(folder.into(), Activity::Finished);
        } else if is_document(&path) || is_setting(&path) || !path.is_file() {
            inbox.hint(path, activity);
        }
    }
}

fn reason(error: notify::Error) -> String {
    match error.kind {
        ErrorKind::MaxFilesWatch => format!(
            "the limit on watches is reached; raise fs.inotify.max_user_watches, or {LIMIT_VARIABLE} if it is set"
        ),
        _ => format!("the system gives no file events: {error}"),
    }
}
