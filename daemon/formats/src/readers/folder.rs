//! Which files of a folder are documents.

use std::path::{Path, PathBuf};

use eventlens_events::Mistake;
use ignore::WalkBuilder;

use super::kind::{is_document, is_lock_file};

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
    pub mistakes: Vec<Mistake>,
}

impl Listing {
    /// `output` is a file or folder that is about to be written, and so is left out of any walk.
    pub fn of(paths: &[PathBuf], output: Option<&Path>) -> Self {
        let output = output.and_then(|path| path.canonicalize().ok());
        let mut listing = Self::default();
        for path in paths {
            if path.is_dir() && path != Path::new("-") {
                listing.add_folder(path, output.clone());
            } else {
                listing.documents.push(path.clone());
            }
        }
        listing
    }

    fn add_folder(&mut self, folder: &Path, output: Option<PathBuf>) {
        let known = self.documents.len();
        let is_output = move |path: &Path| output.is_some() && path.canonicalize().ok() == output;
        let mut walker = walker(folder);
        walker.sort_by_file_name(Ord::cmp).filter_entry(move |entry| !is_output(entry.path()));
        for entry in walker.build() {
            match entry.map(|entry| (entry.file_type(), entry.into_path())) {
                Ok((Some(kind), path)) if kind.is_dir() || is_lock_file(&path) => {}
                Ok((Some(kind), path)) if kind.is_file() && is_document(&path) => self.documents.push(path),
                Ok((_, path)) => self.skipped.push(path),
                // The folder that a loop leads back to is being read already.
                Err(error) if is_loop(&error) => {}
                Err(error) => self.mistakes.push(Mistake::new(folder.display(), error)),
            }
        }
        if self.documents.len() == known {
            let help = "eventlens reads .txt, .md, .html, .pdf, .docx, .jsonl, .csv and .tsv files that are \
                not hidden or ignored; name any other file to have it read as text";
            self.mistakes
                .push(Mistake::new(folder.display(), "this folder has no documents to read").help(help));
        }
    }
}

fn is_loop(error: &ignore::Error) -> bool {
    match error {
        ignore::Error::WithDepth { err, .. } | ignore::Error::WithPath { err, .. } => is_loop(err),
        error => matches!(error, ignore::Error::Loop { .. }),
    }
}
