//! Finds the corrections that belong to a file, for the command line and the daemon alike.

mod frames;

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use eventlens_corrections::{Corrections, FILE_NAME, Subject};
use eventlens_events::{Document, Event, Frame, Mistake, Ontology};
use eventlens_extractor::key_of;
use eventlens_facts::complete_frame;
use eventlens_formats::readers::{Input, ReadOptions, read_file};
use eventlens_formats::{Extraction, Source};
use lru::LruCache;
use parking_lot::Mutex;

use self::frames::Verdicts;
use crate::pipeline::complete_events;
use crate::server::real_path;
use crate::watch::stamp;

/// Each folder's corrections as they were last parsed. A buffer asks for them at every edit.
static PARSED: LazyLock<Mutex<HashMap<PathBuf, Arc<Workspace>>>> = LazyLock::new(Mutex::default);

/// A folder that has corrections.
pub struct Workspace {
    pub corrections: Corrections,
    /// Of the whole file, and of each document's corrections.
    pub digest: u128,
    digests: HashMap<PathBuf, u128>,
}

type Found = Result<Option<Arc<Workspace>>, Mistake>;

/// A path, its stamp and a record.
type Home = (PathBuf, Option<i64>, Option<String>);

const HOMES_KEPT: NonZeroUsize = NonZeroUsize::new(64).unwrap();

/// It looks at each folder once, so make a new one to see changes.
pub struct Workspaces {
    reading: ReadOptions,
    by_folder: Mutex<HashMap<PathBuf, Found>>,
    /// Corrected documents, which every reprint of a corrected sentence asks about. Each has its file's stamp.
    homes: Mutex<LruCache<Home, Option<Arc<Document>>>>,
}

/// One document of a file.
#[derive(Clone, Copy)]
pub struct Corrected<'a> {
    /// Absolute.
    pub path: &'a Path,
    pub source: &'a Source,
    pub document: &'a Document,
}

impl Workspaces {
    pub fn new(reading: ReadOptions) -> Self {
        Self { reading, by_folder: Mutex::default(), homes: LruCache::new(HOMES_KEPT).into() }
    }

    /// The nearest at or above a folder.
    pub fn at(&self, folder: &Path) -> Found {
        if let Some(known) = self.by_folder.lock().get(folder) {
            return known.clone();
        }
        let found = match folder.join(FILE_NAME).exists() {
            true => Workspace::read(folder).map(Some),
            false => self.of_file(folder),
        };
        self.by_folder.lock().insert(folder.into(), found.clone());
        found
    }

    pub fn of_file(&self, path: &Path) -> Found {
        path.parent().map_or(Ok(None), |folder| self.at(folder))
    }

    /// Changes when a file's own corrections do.
    pub fn digest(&self, path: &Path) -> Option<u128> {
        self.of_file(path)
            .map_or_else(|mistake| Some(key_of(mistake.to_string())), |it| it?.digests.get(path).copied())
    }

    pub fn apply(&self, it: Corrected, ontology: &Ontology, events: &mut Vec<Event>) -> Result<(), Mistake> {
        if let Some(workspace) = self.of_file(it.path)? {
            self.with_subject(it, |subject| workspace.corrections.apply(subject, ontology, events));
        }
        Ok(())
    }

    /// `events` have had the corrections applied.
    pub fn apply_to_frames(
        &self,
        it: Corrected,
        ontology: &Ontology,
        events: &[Event],
        frames: &mut Vec<Frame>,
    ) -> Result<(), Mistake> {
        let Some(workspace) = self.of_file(it.path)?.filter(|_| !frames.is_empty()) else { return Ok(()) };
        let mut placed = self.with_subject(it, |subject| workspace.corrections.place(subject));
        placed.retain(|it| it.correction.fits(ontology));
        if !placed.is_empty() {
            let verdicts = Verdicts { placed, events, document: it.document };
            frames.retain_mut(|frame| verdicts.uphold(frame));
            frames.iter_mut().for_each(|frame| complete_frame(frame, it.document, it.source.date));
        }
        Ok(())
    }

    /// For a file as the user named it. A link counts as part of the folder that it is in.
    pub fn corrected(&self, mut extraction: Extraction, ontology: &Ontology) -> Result<Extraction, Mistake> {
        let Extraction { source, document, events, frames } = &mut extraction;
        if let Some(Ok(named)) = (source.path != "-").then(|| std::path::absolute(&source.path)) {
            let is_plain = !named.components().any(|part| part == Component::ParentDir);
            let path = if is_plain && self.of_file(&named)?.is_some() { named } else { real_path(&named) };
            let it = Corrected { path: &path, source, document };
            if self.of_file(&path)?.is_some() {
                self.apply(it, ontology, events)?;
                self.apply_to_frames(it, ontology, events, frames)?;
                complete_events(events, document, source);
            }
        }
        Ok(extraction)
    }

    pub fn may_concern(&self, it: Corrected) -> Result<bool, Mistake> {
        let concerns =
            |workspace: Arc<Workspace>| self.with_subject(it, |it| workspace.corrections.may_concern(it));
        Ok(self.of_file(it.path)?.is_some_and(concerns))
    }

    /// Has corrections quote a document as it has just been saved, and name its file.
    pub fn follow(&self, it: Corrected) -> Result<(), Mistake> {
        let Some(workspace) = self.of_file(it.path)? else { return Ok(()) };
        if !self.may_concern(it)? {
            return Ok(());
        }
        Corrections::update(workspace.corrections.folder(), |corrections| {
            self.with_subject(it, |subject| corrections.follow(subject));
            Ok(())
        })
    }

    pub fn with_subject<T>(&self, it: Corrected, work: impl FnOnce(Subject) -> T) -> T {
        let read = |path: &Path, record: Option<&str>| {
            let home = (path.into(), path.metadata().ok().as_ref().map(stamp), record.map(String::from));
            let find = || {
                let input = self.inputs(path).find(|input| record_of(&input.source) == record)?;
                Some(input.source.document(input.text).into())
            };
            self.homes.lock().get_or_insert(home, find).clone()
        };
        work(Subject { path: it.path, record: record_of(it.source), document: it.document, read: &read })
    }

    /// The documents of a file that can be read.
    pub fn inputs(&self, path: &Path) -> impl Iterator<Item = Input> + use<> {
        path.is_file().then(|| read_file(path, &self.reading)).into_iter().flatten().flatten()
    }
}

impl Workspace {
    fn read(folder: &Path) -> Result<Arc<Self>, Mistake> {
        let digest = key_of(std::fs::read(folder.join(FILE_NAME)).ok());
        if let Some(known) = PARSED.lock().get(folder).filter(|known| known.digest == digest) {
            return Ok(known.clone());
        }
        let (corrections, mut digests) = (Corrections::read(folder)?, HashMap::new());
        for correction in corrections.all() {
            let digest = digests.entry(corrections.path_of(correction)).or_default();
            *digest = key_of((*digest, serde_json::json!(correction).to_string()));
        }
        let workspace = Arc::new(Self { corrections, digest, digests });
        PARSED.lock().insert(folder.into(), workspace.clone());
        Ok(workspace)
    }
}

/// A record with no id of its own is named by its file and line. The file's name is left out, since
/// it may be spelt in many ways.
pub fn record_of(source: &Source) -> Option<&str> {
    Some(source.id.strip_prefix(&source.path).unwrap_or(&source.id)).filter(|record| !record.is_empty())
}
