//! Which files of a folder are documents.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use eventlens_events::Mistake;
use ignore::{DirEntry, WalkBuilder};
use same_file::Handle;

use super::kind::{is_document, is_lock_file};
use crate::writers::{is_brat_folder, is_own_output};

/// Walks a folder, leaving out what is hidden and what its own `.gitignore` and `.ignore` files name.
/// Ignore files above it have no say, since the user has asked for this folder.
pub fn walker(folder: &Path) -> WalkBuilder {
    let mut walker = WalkBuilder::new(folder);
    walker.parents(false).git_global(false).git_exclude(false).require_git(false).follow_links(true);
    walker
}

/// The files that some paths stand for.
#[derive(Debug, Default)]
pub struct Listing {
    /// In the order of the paths, and by name within a folder.
    pub documents: Vec<PathBuf>,
    /// Files in folders that are of no kind that eventlens reads.
    pub skipped: Vec<PathBuf>,
    /// Files and folders that an ignore file names.
    pub ignored: Vec<PathBuf>,
    /// What eventlens has written on other runs.
    pub results: Vec<PathBuf>,
    pub mistakes: Vec<Mistake>,
}

impl Listing {
    /// `output` is a file or folder that is about to be written. It is listed only if it holds a document.
    pub fn of(paths: &[PathBuf], output: Option<&Path>) -> Self {
        let mut listing = Self::default();
        for path in paths {
            if path.is_dir() && path != Path::new("-") {
                listing.add_folder(path, output);
            } else {
                listing.documents.push(path.clone());
            }
        }
        listing
    }

    fn add_folder(&mut self, folder: &Path, output: Option<&Path>) {
        let known = self.documents.len();
        let mut walked = HashSet::new();
        for entry in walker(folder).sort_by_file_name(Ord::cmp).build() {
            match entry {
                Ok(entry) => {
                    walked.insert(entry.path().to_owned());
                    self.add(entry, folder, output);
                }
                // The folder that a loop leads back to is being read already.
                Err(error) if is_loop(&error) => {}
                Err(error) => self.mistakes.push(Mistake::new(folder.display(), error)),
            }
        }
        self.add_ignored(&walked);
        if self.documents.len() == known {
            let help = "eventlens reads .txt, .md, .html, .pdf, .docx, .jsonl, .csv and .tsv files that are \
                not hidden or ignored; name any other file to have it read as text";
            self.mistakes
                .push(Mistake::new(folder.display(), "this folder has no documents to read").help(help));
        }
    }

    fn add(&mut self, entry: DirEntry, folder: &Path, output: Option<&Path>) {
        let (Some(kind), path) = (entry.file_type(), entry.into_path()) else { return };
        // The texts of a brat folder are documents to someone who names that folder.
        let is_result = || is_own_output(&path) && !(path.parent() == Some(folder) && is_brat_folder(folder));
        let is_empty = || path.metadata().is_ok_and(|it| it.len() == 0);
        if kind.is_dir() || is_lock_file(&path) {
        } else if !kind.is_file() {
            self.skipped.push(path);
        } else if is_result() {
            self.results.extend((!is_destination(&path, output)).then_some(path));
        } else if !is_document(&path) {
            self.skipped.push(path);
        } else if !(is_empty() && is_destination(&path, output)) {
            self.documents.push(path);
        }
    }

    fn add_ignored(&mut self, walked: &HashSet<PathBuf>) {
        let entries = walked.iter().filter_map(|path| path.read_dir().ok()).flatten().flatten();
        let is_visible = |name: &OsStr| !name.as_encoded_bytes().starts_with(b".");
        let unwalked = entries.filter(|it| is_visible(&it.file_name())).map(|it| it.path());
        let known = self.ignored.len();
        self.ignored.extend(unwalked.filter(|path| !walked.contains(path) && !path.is_symlink()));
        self.ignored[known..].sort();
    }
}

/// Whether this run's results go to a file, by `--output` or by the shell's `>`.
fn is_destination(path: &Path, output: Option<&Path>) -> bool {
    let destination = match output {
        // Opening a named pipe would wait for a writer.
        Some(path) => (path.is_file() || path.is_dir()).then(|| Handle::from_path(path).ok()).flatten(),
        None => Handle::stdout().ok(),
    };
    let is_it = |path: &Path| destination.is_some() && Handle::from_path(path).ok() == destination;
    is_it(path) || path.parent().is_some_and(is_it)
}

fn is_loop(error: &ignore::Error) -> bool {
    match error {
        ignore::Error::WithDepth { err, .. } | ignore::Error::WithPath { err, .. } => is_loop(err),
        error => matches!(error, ignore::Error::Loop { .. }),
    }
}
