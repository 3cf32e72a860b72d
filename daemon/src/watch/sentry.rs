//! Notices changes to settings, ontologies and models, wherever they are kept.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, WatchPathConfig, Watcher};
use parking_lot::Mutex;
use tokio::sync::watch;

/// It does its best: without it, a change is found by the next scan or the next edit.
pub struct Sentry {
    watcher: Option<Mutex<RecommendedWatcher>>,
    folders: Arc<Mutex<HashSet<PathBuf>>>,
}

impl Sentry {
    pub fn new(changed: watch::Sender<()>) -> Self {
        let folders = Arc::<Mutex<HashSet<PathBuf>>>::default();
        let observed = folders.clone();
        let handler = move |event: notify::Result<notify::Event>| {
            let matters = |path: &PathBuf| is_setting(path) || observed.lock().contains(path);
            if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(matters)) {
                changed.send_replace(());
            }
        };
        let watcher =
            RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE));
        Self { watcher: watcher.ok().map(Mutex::new), folders }
    }

    /// Looks at the files directly in a folder. It is asked each time, as the folder may have been replaced.
    pub fn observe(&self, folder: &Path) {
        if let Some(watcher) = self.watcher.as_ref().filter(|_| folder.is_absolute()) {
            self.folders.lock().insert(folder.into());
            let config = WatchPathConfig::new(RecursiveMode::NonRecursive).with_dereference_symlinks(true);
            watcher.lock().watch_with(folder, config).ok();
        }
    }
}

pub(super) fn is_setting(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml" || extension == "safetensors")
        || path.ends_with(eventlens_formats::readers::ALIASES_FILE)
}
