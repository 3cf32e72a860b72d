//! The watched folders. Their list is the user's own, so it is kept outside the index.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use eventlens_formats::Language;
use eventlens_plugin_api::{self as api, Code, FolderState, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::inbox::Inbox;
use super::keeper::Keeper;
use super::{Choices, Settings, drive};
use crate::models::Lens;
use crate::server::Daemon;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct List {
    format: u32,
    folders: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: PathBuf,
    #[serde(default)]
    drives: BTreeMap<PathBuf, PathBuf>,
}

pub struct Folders {
    file: PathBuf,
    watched: Mutex<BTreeMap<PathBuf, Arc<Folder>>>,
    /// Held while a folder is added or removed.
    threads: Mutex<BTreeMap<PathBuf, JoinHandle<()>>>,
}

pub struct Folder {
    pub path: PathBuf,
    /// The path, as the index has it.
    pub name: String,
    pub(super) inbox: Arc<Inbox>,
    /// This folder and each one in it at which another drive starts, with where that drive is mounted.
    pub(super) drives: Mutex<BTreeMap<PathBuf, PathBuf>>,
    pub(super) view: Mutex<View>,
}

#[derive(Clone, Default)]
pub(super) struct View {
    pub state: FolderState,
    pub polling: Option<String>,
    pub lens: Option<Lens>,
    pub problem: Option<String>,
}

impl Folders {
    /// A list that cannot be read is an error, so that it is never replaced by an empty one.
    pub fn load(home: &Path) -> io::Result<Self> {
        let file = home.join("folders.json");
        let read = || match std::fs::read(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            bytes => match serde_json::from_str(&eventlens_events::text::decode(&bytes?))? {
                List { format: FORMAT, folders } => Ok(folders),
                List { format, .. } => {
                    Err(io::Error::other(format!("format {format} needs a later eventlens")))
                }
            },
        };
        let entries = read().map_err(|error| {
            io::Error::other(format!(
                "{}: {error}\nhelp: mend it, or move it away and watch again",
                file.display()
            ))
        })?;
        let watched = entries.into_iter().map(|entry| (entry.path.clone(), Folder::new(entry)));
        Ok(Self { watched: Mutex::new(watched.collect()), threads: Mutex::default(), file })
    }

    pub fn all(&self) -> Vec<Arc<Folder>> {
        self.watched.lock().values().cloned().collect()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.watched.lock().keys().cloned().collect()
    }

    /// The innermost watched folder that holds a path.
    pub fn owner_of(&self, path: &Path) -> Option<PathBuf> {
        self.watched.lock().keys().rfind(|folder| path.starts_with(folder)).cloned()
    }

    /// Has each folder read its settings again.
    pub fn reload(&self) {
        self.all().iter().for_each(|folder| folder.inbox.order(|orders| orders.reload = true));
    }

    /// Scans the folders that hold `path`, or else all.
    pub fn scan(&self, path: Option<&Path>) {
        let holds = |folder: &Arc<Folder>| path.is_none_or(|path| path.starts_with(&folder.path));
        self.all()
            .into_iter()
            .filter(holds)
            .for_each(|folder| folder.inbox.order(|orders| orders.scan = true));
    }

    pub(super) fn save(&self) -> Result<()> {
        self.write(&self.watched.lock())
    }

    /// Changes the list on disk first, so that memory never holds what a restart would lose.
    fn change(&self, change: impl FnOnce(&mut BTreeMap<PathBuf, Arc<Folder>>)) -> Result<()> {
        let mut watched = self.watched.lock();
        let mut changed = watched.clone();
        change(&mut changed);
        self.write(&changed).map(|()| *watched = changed)
    }

    fn write(&self, watched: &BTreeMap<PathBuf, Arc<Folder>>) -> Result<()> {
        let entry = |it: &Arc<Folder>| Entry { path: it.path.clone(), drives: it.drives.lock().clone() };
        let list = List { format: FORMAT, folders: watched.values().map(entry).collect() };
        let write = || -> io::Result<()> {
            let mut draft = tempfile::NamedTempFile::new_in(self.file.with_file_name(""))?;
            draft.write_all(&serde_json::to_vec_pretty(&list)?)?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(&self.file).map(drop)?)
        };
        write()
            .map_err(|error| Code::STORAGE.because(format!("cannot write {}: {error}", self.file.display())))
    }
}

impl Daemon {
    pub(crate) fn start_watching(self: &Arc<Self>) {
        super::indexer::start(self);
        let daemon = self.clone();
        let mut threads = self.folders.threads.lock();
        threads.extend(self.folders.all().into_iter().map(|folder| self.keep(folder)));
        // What an `unwatch` had not yet removed when its daemon ended.
        std::thread::spawn(move || {
            let _unchanging = daemon.folders.threads.lock();
            let watched = daemon.folders.all();
            let indexed = daemon.index.tally().unwrap_or_default().folders.into_keys();
            for name in indexed.filter(|name| !watched.iter().any(|folder| folder.name == *name)) {
                daemon.forget_folder(&name).ok();
            }
        });
    }

    pub(crate) fn watch(self: &Arc<Self>, path: &Path) -> Result<Arc<Folder>> {
        let refused = |cause: &dyn std::fmt::Display| {
            Code::INVALID_PARAMS.because(format!("cannot watch {}: {cause}", path.display()))
        };
        let path =
            dunce::canonicalize(path).and_then(|it| it.read_dir().map(|_| it)).map_err(|it| refused(&it))?;
        if path.to_str().is_none() {
            return Err(refused(&"its name is not UTF-8"));
        }
        let lens = Settings::load(self, Some(&path), &Choices::default())?.lens;
        let mut threads = self.folders.threads.lock();
        let known = self.folders.watched.lock().get(&path).cloned();
        let folder =
            known.unwrap_or_else(|| Folder::new(Entry { path: path.clone(), drives: BTreeMap::new() }));
        if !threads.contains_key(&path) {
            folder.note_drives(std::slice::from_ref(&path));
            self.folders.change(|watched| watched.extend([(path.clone(), folder.clone())]))?;
            threads.extend([self.keep(folder.clone())]);
        }
        self.folders.scan(Some(&path));
        self.refresh();
        // The first file that is saved then need not wait for the model.
        std::thread::spawn(move || lens.load(Language::English).map(drop));
        Ok(folder)
    }

    pub(crate) fn unwatch(&self, path: &Path) -> Result<()> {
        let mut threads = self.folders.threads.lock();
        let real = crate::server::real_path(path);
        let Some(folder) = self.folders.all().into_iter().find(|it| it.path == path || it.path == real)
        else {
            let help = match self.folders.owner_of(&real) {
                Some(owner) => {
                    format!("it is inside {}; `exclude` it in that folder's eventlens.toml", owner.display())
                }
                None => "`eventlens status` lists the watched folders".into(),
            };
            return Err(
                Code::NOT_FOUND.because(format!("{} is not a watched folder\nhelp: {help}", path.display()))
            );
        };
        self.folders.change(|watched| drop(watched.remove(&folder.path)))?;
        folder.inbox.order(|orders| orders.stop = true);
        threads.remove(&folder.path).map(JoinHandle::join);
        self.queue.drop_jobs(&folder, |_| true);
        self.forget_folder(&folder.name)?;
        self.folders.scan(Some(&folder.path));
        self.refresh();
        Ok(())
    }

    pub(super) fn forget_folder(&self, name: &str) -> Result<()> {
        self.index.await_writes()?;
        self.index.remove_files(name, &Vec::from_iter(self.index.files(name, &[name.into()])?.into_keys()))
    }

    fn keep(self: &Arc<Self>, folder: Arc<Folder>) -> (PathBuf, JoinHandle<()>) {
        let daemon = self.clone();
        (folder.path.clone(), std::thread::spawn(move || Keeper::run(daemon, folder)))
    }
}

impl Folder {
    fn new(Entry { path, drives }: Entry) -> Arc<Self> {
        let (name, inbox, view) = (path.display().to_string(), Arc::default(), Mutex::default());
        Arc::new(Self { path, name, inbox, drives: drives.into(), view })
    }

    pub fn lens(&self) -> Option<Lens> {
        self.view.lock().lens.clone()
    }

    /// All but its counts. Each stage hands work to the next before it lets go, so they are read in that order.
    pub fn status(&self, daemon: &Daemon) -> api::Folder {
        let (settling, is_scanning) = self.inbox.backlog();
        let View { state, polling, lens, problem } = self.view.lock().clone();
        let queue = settling + daemon.queue.length(self);
        api::Folder {
            path: self.name.clone(),
            state: match state {
                FolderState::Ready | FolderState::Blocked if is_scanning && queue == 0 => {
                    FolderState::Scanning
                }
                FolderState::Ready if queue > 0 => FolderState::Indexing,
                state => state,
            },
            ontology: lens.as_ref().map(|lens| lens.ontology.name.clone()),
            model: lens.as_ref().map(|lens| lens.model_name().into()),
            polling,
            files: 0,
            events: 0,
            distinct_events: 0,
            failed: 0,
            queue,
            problem,
        }
    }

    pub(super) fn show(&self, state: FolderState, problem: Option<String>) {
        let mut view = self.view.lock();
        (view.state, view.problem) = (state, problem);
    }

    /// Notes where the drives that start at these folders are mounted. Tells whether that is news.
    pub(super) fn note_drives(&self, starts: &[PathBuf]) -> bool {
        let before = self.drives.lock().clone();
        let mut drives = before.clone();
        drives.retain(|folder, _| *folder == self.path || folder.symlink_metadata().is_ok());
        for folder in starts.iter().filter(|folder| folder.to_str().is_some()) {
            if !before.get(folder).is_some_and(|mount_point| drive::is_offline(folder, mount_point)) {
                drives.extend(drive::mount_point(folder).map(|mount_point| (folder.clone(), mount_point)));
            }
        }
        let is_news = drives != before;
        *self.drives.lock() = drives;
        is_news
    }
}
