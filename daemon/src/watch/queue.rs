//! The files that are waiting to be indexed. A path has at most one job running and one waiting.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

use super::{Folder, Settings};
use crate::server::Interrupt;

/// Files past this many are left for a scan that starts when the queue is empty.
const MOST_JOBS: usize = 200_000;

/// The most bytes in a file that the express worker takes.
const LARGEST_EXPRESS: u64 = 256 << 10;

pub struct Job {
    pub path: PathBuf,
    pub folder: Arc<Folder>,
    pub settings: Arc<Settings>,
    pub stamp: i64,
    pub recipe: i64,
    pub size: u64,
    /// Whether it was saved just now, so that someone may be waiting for it.
    pub is_fresh: bool,
    pub interrupt: Interrupt,
}

/// Fresh files first, and then by arrival.
type Turn = (bool, u64);

#[derive(Default)]
struct Jobs {
    waiting: BTreeMap<Turn, Arc<Job>>,
    turns: HashMap<PathBuf, Turn>,
    running: HashMap<PathBuf, Arc<Job>>,
    /// The folders with files that did not fit.
    crowded: Vec<Arc<Folder>>,
    arrivals: u64,
}

#[derive(Default)]
pub struct Queue {
    jobs: Mutex<Jobs>,
    changed: Condvar,
}

impl Job {
    fn is_like(&self, other: &Self) -> bool {
        (self.stamp, self.recipe) == (other.stamp, other.recipe)
            && Arc::ptr_eq(&self.folder, &other.folder)
            && !self.interrupt.is_set()
    }
}

impl Queue {
    /// Takes the place of other work on the same file. Work that looks the same is left to run, and is
    /// repeated if the file `was_written`, since a stamp can hide a change.
    pub fn add(&self, job: Job, was_written: bool) {
        let jobs = &mut *self.jobs.lock();
        match jobs.running.get(&job.path) {
            Some(running) if !running.is_like(&job) => running.interrupt.set(),
            Some(_) if !was_written => return,
            _ => {}
        }
        jobs.arrivals += 1;
        let mut turn = (!job.is_fresh, jobs.arrivals);
        if let Some(&earlier) = jobs.turns.get(&job.path) {
            jobs.waiting.remove(&earlier);
            turn = turn.min(earlier);
        } else if jobs.waiting.len() >= MOST_JOBS + if job.is_fresh { MOST_JOBS / 10 } else { 0 } {
            if !jobs.crowded.iter().any(|folder| Arc::ptr_eq(folder, &job.folder)) {
                jobs.crowded.push(job.folder);
            }
            return;
        }
        jobs.turns.insert(job.path.clone(), turn);
        jobs.waiting.insert(turn, job.into());
        self.changed.notify_all();
    }

    pub fn drop_jobs(&self, folder: &Folder, is_dropped: impl Fn(&Path) -> bool) {
        let jobs = &mut *self.jobs.lock();
        let is_dropped = |job: &Job| std::ptr::eq(&*job.folder, folder) && is_dropped(&job.path);
        for (_, job) in jobs.waiting.extract_if(.., |_, job| is_dropped(job)) {
            jobs.turns.remove(&job.path);
        }
        jobs.running.values().filter(|job| is_dropped(job)).for_each(|job| job.interrupt.set());
    }

    /// Waits for a job. The express worker takes only small fresh files, the last saved first, so one
    /// of those never waits behind a book.
    pub fn take(&self, is_express: bool) -> Arc<Job> {
        let mut jobs = self.jobs.lock();
        loop {
            let is_free = |(_, job): &(&Turn, &Arc<Job>)| !jobs.running.contains_key(&job.path);
            let next = match is_express {
                true => {
                    jobs.waiting.range(..(true, 0)).filter(is_free).rfind(|it| it.1.size <= LARGEST_EXPRESS)
                }
                false => jobs.waiting.iter().find(is_free),
            };
            if let Some((turn, job)) = next.map(|(&turn, job)| (turn, job.clone())) {
                jobs.waiting.remove(&turn);
                jobs.turns.remove(&job.path);
                jobs.running.insert(job.path.clone(), job.clone());
                return job;
            }
            self.changed.wait(&mut jobs);
        }
    }

    pub fn finish(&self, job: &Job) {
        let mut jobs = self.jobs.lock();
        jobs.running.remove(&job.path);
        if jobs.waiting.is_empty() {
            jobs.crowded.drain(..).for_each(|folder| folder.inbox.order(|orders| orders.scan = true));
        } else {
            self.changed.notify_all();
        }
    }

    pub fn length(&self, folder: &Folder) -> usize {
        let jobs = self.jobs.lock();
        jobs.waiting
            .values()
            .chain(jobs.running.values())
            .filter(|it| std::ptr::eq(&*it.folder, folder))
            .count()
    }
}
