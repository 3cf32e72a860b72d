//! The thread that keeps the index in step with one folder. A drive that hangs holds up no other.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eventlens_plugin_api::{FolderState, Result};

use super::inbox::{Activity, Orders};
use super::listener::Listener;
use super::queue::Job;
use super::sentry::is_setting;
use super::walk::{Walked, is_within, outermost, walk};
use super::{Choices, Folder, Settings, drive};
use crate::server::Daemon;

const ROUTINE_SCANS: Duration = Duration::from_secs(15 * 60);

/// The least time between polls. A slow drive gets more, so that scans take a twentieth of the time.
const POLLS: Duration = Duration::from_secs(2);

const LONGEST_RETRY: Duration = Duration::from_secs(120);

pub struct Keeper {
    daemon: Arc<Daemon>,
    folder: Arc<Folder>,
    settings: Option<Arc<Settings>>,
    listener: Option<Listener>,
    /// Why there is no listener.
    polling: Option<String>,
    /// When the limit on watches was last reached.
    ran_out: Option<Instant>,
    unreadable: BTreeMap<PathBuf, String>,
    /// The folders in this one whose drives are not mounted.
    offline: Vec<PathBuf>,
    next_scan: Instant,
    /// When the last fault was, and how long it was waited out.
    last_fault: Option<(Instant, Duration)>,
}

impl Keeper {
    pub fn run(daemon: Arc<Daemon>, folder: Arc<Folder>) {
        let (settings, listener, polling, ran_out, unreadable, offline, last_fault) = Default::default();
        let next_scan = Instant::now();
        let mut keeper = Self {
            daemon,
            folder,
            settings,
            listener,
            polling,
            ran_out,
            unreadable,
            offline,
            next_scan,
            last_fault,
        };
        loop {
            let orders = keeper.folder.inbox.take(keeper.next_scan);
            if orders.stop {
                return;
            }
            let outcome = match orders.fault {
                Some(fault) => Err(fault),
                None => keeper.act(orders).map_err(|error| error.message),
            };
            if let Err(fault) = outcome {
                keeper.hold_up(fault);
            }
        }
    }

    fn act(&mut self, mut orders: Orders) -> Result<()> {
        let (root, started) = (self.folder.path.clone(), Instant::now());
        let drives = self.folder.drives.lock().clone();
        let offline =
            drives.into_iter().filter(|(folder, mount_point)| drive::is_offline(folder, mount_point));
        let offline = Vec::from_iter(offline.map(|(folder, _)| folder));
        orders.scan |= std::mem::replace(&mut self.offline, offline) != self.offline;
        if self.offline.contains(&root) {
            return self.await_return(FolderState::Offline);
        }
        match root.metadata().map(|it| it.is_dir()).map_err(|error| error.kind()) {
            Ok(true) => {}
            Ok(false) | Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return self.await_return(FolderState::Missing);
            }
            Err(_) => return self.await_return(FolderState::Offline),
        }
        orders.scan |= orders.paths.iter().any(|path| path.ends_with(eventlens_corrections::FILE_NAME));
        let may_have_changed = orders.scan || orders.reload || orders.paths.iter().any(|it| is_setting(it));
        let settings = match self.settings.clone().filter(|_| !may_have_changed) {
            Some(settings) => settings,
            None => {
                let settings = Arc::new(Settings::load(&self.daemon, Some(&root), &Choices::default())?);
                orders.scan |=
                    self.settings.replace(settings.clone()).is_none_or(|old| old.key != settings.key);
                settings
            }
        };
        if orders.scan {
            self.listen(&settings);
            self.reconcile(BTreeSet::from([root]), &orders.paths, &settings)?;
            let polls = POLLS.max(started.elapsed() * 20).min(ROUTINE_SCANS);
            let is_told_all = self.listener.is_some() && self.offline.is_empty();
            self.next_scan = Instant::now() + if is_told_all { ROUTINE_SCANS } else { polls };
        } else if !orders.paths.is_empty() {
            self.reconcile(outermost(&orders.paths), &orders.paths, &settings)?;
        }
        let offline =
            self.offline.iter().map(|it| format!("{} is offline, and its results stay", it.display()));
        let problem = self.unreadable.values().cloned().chain(offline).next();
        self.folder.show(FolderState::Ready, problem);
        let mut view = self.folder.view.lock();
        (view.polling, view.lens) = (self.polling.clone(), Some(settings.lens.clone()));
        Ok(())
    }

    fn listen(&mut self, settings: &Settings) {
        let is_remote = self.folder.drives.lock().keys().any(|folder| drive::is_remote(folder));
        let listener = match self.listener.take() {
            _ if settings.poll => Err("its eventlens.toml says so".into()),
            _ if is_remote => Err("it is on a network or FUSE drive".into()),
            Some(listener) => Ok(listener),
            // Trying at each poll would keep taking the last watches from other programs.
            None if self.ran_out.is_some_and(|then| then.elapsed() < ROUTINE_SCANS) => return,
            None => Listener::new(&self.folder.path, self.folder.inbox.clone()),
        };
        self.polling = listener.as_ref().err().cloned();
        self.listener = listener.ok();
    }

    /// Makes the index agree with the disk under `targets`. `hinted` files are read whatever their stamps say.
    fn reconcile(
        &mut self,
        targets: BTreeSet<PathBuf>,
        hinted: &BTreeSet<PathBuf>,
        settings: &Arc<Settings>,
    ) -> Result<()> {
        let targets = Arc::new(targets);
        let walked = self.walk(&targets, settings);
        let (Self { daemon, folder, .. }, text) = (&*self, |path: &Path| path.display().to_string());
        let present = BTreeSet::from_iter(walked.documents.iter().map(|(path, _)| path.as_os_str()));
        let is_gone = |path: &Path| is_within(path, &targets) && !present.contains(path.as_os_str());
        // Before the index is read, so that no dropped job can add to it unseen.
        if !hinted.iter().all(|path| present.contains(path.as_os_str())) || targets.contains(&folder.path) {
            daemon.queue.drop_jobs(folder, is_gone);
            daemon.index.await_writes()?;
        }
        let mut known =
            daemon.index.files(&folder.name, &Vec::from_iter(targets.iter().map(|it| text(it))))?;
        for (path, metadata) in &walked.documents {
            let (stamp, recipe) = (drive::stamp(metadata), settings.recipe(path));
            let state = known.remove(&text(path)).unwrap_or_default();
            let is_changed = state.stamp != Some(stamp);
            let is_hinted = hinted.contains(path);
            if !(is_changed || is_hinted || state.recipe != Some(recipe)) || folder.inbox.is_settling(path) {
                continue;
            }
            if !is_hinted && drive::is_younger(metadata, Activity::Touched.quiet()) {
                folder.inbox.hint(path.clone(), Activity::Touched);
                continue;
            }
            let is_fresh = is_hinted || (is_changed && drive::is_younger(metadata, 5 * POLLS));
            let (path, folder, settings) = (path.clone(), folder.clone(), settings.clone());
            let (size, interrupt) = (metadata.len(), Default::default());
            daemon
                .queue
                .add(Job { path, folder, settings, stamp, recipe, size, is_fresh, interrupt }, is_hinted);
        }
        let is_hidden =
            |path: &Path| self.unreadable.keys().chain(&self.offline).any(|it| path.starts_with(it));
        // A drive that went away during the walk has not lost its files.
        let has_left = folder.drives.lock().iter().any(|(folder, mount_point)| {
            !self.offline.contains(folder) && drive::is_offline(folder, mount_point)
        });
        if has_left {
            folder.inbox.order(|orders| orders.scan = true);
            return Ok(());
        }
        let gone = known.into_keys().filter(|path| !is_hidden(Path::new(path)));
        daemon.index.remove_files(&folder.name, &Vec::from_iter(gone))
    }

    fn walk(&mut self, targets: &Arc<BTreeSet<PathBuf>>, settings: &Arc<Settings>) -> Walked {
        let mut left_out = self.daemon.folders.paths();
        left_out.push(self.daemon.home.clone());
        let mut walked = walk(&self.folder.path, targets, settings, left_out, |path, is_link| {
            if let Some(Err(reason)) = self.listener.as_mut().map(|listener| listener.add(path, is_link)) {
                (self.listener, self.polling, self.next_scan) = (None, Some(reason), Instant::now());
                self.ran_out = Some(Instant::now());
            }
        });
        for target in targets.iter() {
            self.listener.iter_mut().for_each(|listener| listener.keep_only(target, &walked.listened));
            self.unreadable.retain(|path, _| !path.starts_with(target));
        }
        self.unreadable.extend(walked.unreadable.drain(..));
        if self.folder.note_drives(&walked.drives) {
            self.daemon.folders.save().inspect_err(|error| tracing::error!("{error}")).ok();
            self.folder.inbox.order(|orders| orders.scan = true);
        }
        walked
    }

    /// Looks now and then for a folder that is not there.
    fn await_return(&mut self, state: FolderState) -> Result<()> {
        self.daemon.queue.drop_jobs(&self.folder, |_| true);
        (self.settings, self.listener, self.next_scan) = (None, None, Instant::now() + POLLS);
        if state == FolderState::Missing && self.folder.view.lock().state != state {
            self.daemon.forget_folder(&self.folder.name)?;
        }
        self.folder.show(state, None);
        Ok(())
    }

    /// Drops the folder's work, and tries again after a time that grows while the fault lasts.
    fn hold_up(&mut self, fault: String) {
        self.daemon.queue.drop_jobs(&self.folder, |_| true);
        let wait = match self.last_fault {
            Some((then, wait)) if then.elapsed() < wait => wait,
            Some((then, wait)) if then.elapsed() < 2 * LONGEST_RETRY => LONGEST_RETRY.min(2 * wait),
            _ => POLLS,
        };
        self.last_fault = Some((Instant::now(), wait));
        (self.settings, self.next_scan) = (None, Instant::now() + wait);
        if self.folder.view.lock().problem.as_ref() != Some(&fault) {
            tracing::warn!("{} is held up: {fault}", self.folder.name);
        }
        self.folder.show(FolderState::Blocked, Some(fault));
    }
}
