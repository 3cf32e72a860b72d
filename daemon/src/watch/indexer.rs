//! Takes one file from the disk to the index, a document at a time.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use eventlens_events::Mistake;
use eventlens_extractor::key_of;
use eventlens_formats::Extraction;
use eventlens_formats::readers::{Input, is_passing, read_file};
use eventlens_formats::writers::is_own_output;
use eventlens_incidents::Report;
use eventlens_plugin_api::{Code, Error, Result};
use parking_lot::Mutex;
use xxhash_rust::xxh3::Xxh3;

use super::drive;
use super::inbox::Activity;
use super::queue::Job;
use crate::corrections::Corrected;
use crate::server::{Daemon, Priority, Work, side_by_side};
use crate::store::{FileRecord, FileState, Remarks};

/// The coarsest tick of a drive's clock that is allowed for. FAT's is two seconds.
const TICK: Duration = Duration::from_secs(2);

pub fn start(daemon: &Arc<Daemon>) {
    // One more than the model can serve, so that it has work while another reads or writes.
    for worker in 0..daemon.scheduler.lanes() + 2 {
        let daemon = daemon.clone();
        std::thread::spawn(move || {
            loop {
                let job = daemon.queue.take(worker == 0);
                if let Err(error) = index(&daemon, &job)
                    && !job.interrupt.is_set()
                {
                    job.folder.inbox.order(|orders| orders.fault = Some(error.message));
                }
                daemon.queue.finish(&job);
            }
        });
    }
}

/// An error is a fault of the model or the index. Those of the file are stored with it.
fn index(daemon: &Daemon, job: &Job) -> Result<()> {
    let path = job.path.display().to_string();
    let file = FileRecord { folder: &job.folder.name, path: &path, interrupt: &job.interrupt };
    if is_own_output(&job.path) {
        return daemon.index.remove_files(file.folder, std::slice::from_ref(&path));
    }
    let is_stamp_sure = job.path.metadata().is_ok_and(|it| !drive::is_younger(&it, TICK));
    let content = digest(&job.path);
    let is_as_queued = || job.path.metadata().is_ok_and(|it| drive::stamp(&it) == job.stamp);
    if !is_as_queued() || content.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        job.folder.inbox.hint(job.path.clone(), Activity::Touched);
        return Ok(());
    }
    // A file that could not be opened has no stamp, so each scan tries it again.
    let stamp = (is_stamp_sure && content.is_ok()).then_some(job.stamp);
    let state = FileState { stamp, content: content.as_ref().ok().copied(), recipe: Some(job.recipe) };
    daemon.index.claim(file)?;
    let (known, remarks) = daemon.index.file(&path)?;
    if content.is_ok() && (known.content, known.recipe) == (state.content, state.recipe) {
        return daemon.index.finish_file(file, state, &remarks, &[]);
    }
    let mut earlier = HashMap::<_, Vec<_>>::new();
    for (row, name, digest) in daemon.index.documents_of(&path)? {
        earlier.entry(name).or_default().push((row, digest));
    }
    let (is_edited, (failures, warnings, no_model)) = (known.content != state.content, Default::default());
    let (earlier, was_not_read) = (earlier.into(), AtomicBool::new(false));
    let indexing =
        Indexing { daemon, job, file, is_edited, earlier, failures, warnings, no_model, was_not_read };
    match content {
        Ok(_) => catch_unwind(AssertUnwindSafe(|| indexing.put_all())).unwrap_or_else(|_| {
            indexing
                .failures
                .add(Mistake::new(&path, "eventlens failed on this file; its log has the place"));
            Ok(())
        })?,
        Err(error) => indexing.failures.add(Mistake::new(&path, error)),
    }
    // What was read may be newer than what was hashed, and then neither is vouched for.
    let is_final = is_as_queued() && indexing.no_model.get().is_none() && !indexing.was_not_read.into_inner();
    let state = if is_final { state } else { FileState::default() };
    let gone = Vec::from_iter(indexing.earlier.into_inner().into_values().flatten().map(|(row, _)| row));
    let remarks = Remarks { failure: indexing.failures.summary(), warning: indexing.warnings.summary() };
    daemon.index.finish_file(file, state, &remarks, &gone)
}

struct Indexing<'a> {
    daemon: &'a Daemon,
    job: &'a Job,
    file: FileRecord<'a>,
    /// Whether the file itself is new or changed, and not just its settings or corrections.
    is_edited: bool,
    /// By name, the row and digest of each document in the index that has not been met again.
    earlier: Mutex<HashMap<String, Vec<(i64, i64)>>>,
    failures: Mistakes,
    warnings: Mistakes,
    /// Why the model of another language cannot be had. That must not hold up the folder's other files, so
    /// this one fails, and each scan tries it again.
    no_model: OnceLock<Error>,
    /// Whether its reader was stopped or could not start. That is no fault of the file, so it too is tried again.
    was_not_read: AtomicBool,
}

impl Indexing<'_> {
    fn put_all(&self) -> Result<()> {
        let mut inputs = read_file(&self.job.path, &self.job.settings.reading);
        let first = Vec::from_iter(inputs.by_ref().take(2));
        let threads = if first.len() > 1 { self.daemon.scheduler.lanes() + 1 } else { 1 };
        let inputs = Mutex::new(first.into_iter().chain(inputs));
        let next = || inputs.lock().next();
        side_by_side(threads, || std::iter::from_fn(next).try_for_each(|input| self.put(input)))
    }

    fn put(&self, input: Result<Input, Mistake>) -> Result<()> {
        let Self { daemon, job, .. } = self;
        job.interrupt.check()?;
        self.was_not_read.fetch_or(input.as_ref().is_err_and(is_passing), Ordering::Relaxed);
        let Some(input) = input.map_err(|mistake| self.failures.add(mistake)).ok() else { return Ok(()) };
        input.warnings.iter().for_each(|warning| self.warnings.add(warning.clone()));
        let digest =
            key_of((job.recipe, &input.text, format!("{:?}", (&input.source, &input.triggers)))) as i64;
        let name = input.source.id.clone();
        if self.take_earlier(&name, |earlier| earlier == digest).is_some() {
            return Ok(());
        }
        let priority =
            if job.is_fresh && input.source.line.is_none() { Priority::Soon } else { Priority::Backlog };
        let place = input.source.mistake("");
        let (lens, language) = (&job.settings.lens, input.source.language);
        let work = match self.no_model.get().filter(|_| !lens.takes(language)) {
            Some(error) => Err(error.clone()),
            None => Work::new(daemon, lens, language, priority, &job.interrupt),
        };
        let analysis = match work.and_then(|it| it.extract(input, &job.settings, Some(&job.path), |_, _| ()))
        {
            Err(error) if error.code == Code::MODEL && !lens.takes(language) => {
                // Its old results stay.
                self.take_earlier(&name, |_| true);
                self.failures
                    .add(Mistake { cause: self.no_model.get_or_init(|| error).message.clone(), ..place });
                return Ok(());
            }
            Err(error) if matches!(error.code, Code::INVALID_PARAMS | Code::UNREADABLE) => {
                self.failures.add(Mistake { cause: error.message, ..place });
                return Ok(());
            }
            analysis => analysis?,
        };
        if self.is_edited {
            let Extraction { source, document, .. } = &analysis.extraction;
            let followed = job.settings.corrections.follow(Corrected { path: &job.path, source, document });
            followed.unwrap_or_else(|mistake| tracing::warn!("{mistake}"));
        }
        let reports = Report::all_of(&analysis.extraction);
        daemon.index.put_document(
            self.file,
            &analysis.into(),
            &reports,
            digest,
            self.take_earlier(&name, |_| true),
        )
    }

    fn take_earlier(&self, name: &str, is_wanted: impl Fn(i64) -> bool) -> Option<i64> {
        let mut earlier = self.earlier.lock();
        let rows = earlier.get_mut(name)?;
        Some(rows.swap_remove(rows.iter().position(|&(_, digest)| is_wanted(digest))?).0)
    }
}

/// The first in the file, and how many there are.
#[derive(Default)]
struct Mistakes(Mutex<(Option<Mistake>, usize)>);

impl Mistakes {
    fn add(&self, mistake: Mistake) {
        let (first, count) = &mut *self.0.lock();
        *count += 1;
        *first = first.take().into_iter().chain([mistake]).min_by_key(|mistake| mistake.line);
    }

    fn summary(self) -> Option<String> {
        match self.0.into_inner() {
            (first, ..=1) => first.map(|first| first.to_string()),
            (first, count) => first.map(|first| format!("{first}\nand {} more in this file", count - 1)),
        }
    }
}

pub fn digest(path: &Path) -> io::Result<i64> {
    let mut hasher = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hasher.digest() as i64)
}
