//! What is on disk, in a whole folder or in parts of it.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eventlens_formats::readers::{is_document, walker};

use super::{Settings, drive};

#[derive(Default)]
pub struct Walked {
    /// By name.
    pub documents: Vec<(PathBuf, Metadata)>,
    /// Folders and links.
    pub listened: BTreeSet<PathBuf>,
    /// The folders at which another drive starts.
    pub drives: Vec<PathBuf>,
    /// What could not be looked at, and why. What the index has of it stays.
    pub unreadable: Vec<(PathBuf, String)>,
}

/// Walks `targets`, which lie in `root`. It starts at `root` all the same, so that every ignore file
/// on the way has its say. `listen` is given each folder and link before it is read.
pub fn walk(
    root: &Path,
    targets: &Arc<BTreeSet<PathBuf>>,
    settings: &Arc<Settings>,
    left_out: Vec<PathBuf>,
    mut listen: impl FnMut(&Path, bool),
) -> Walked {
    let (wanted, settings, top) = (targets.clone(), settings.clone(), root.to_owned());
    let mut walker = walker(root);
    walker.filter_entry(move |entry| {
        let (path, is_folder) = (entry.path(), entry.file_type().is_some_and(|kind| kind.is_dir()));
        (is_within(path, &wanted) || (is_folder && leads_to(path, &wanted)))
            && !(is_folder && left_out.iter().any(|it| it == path))
            && settings.admits(path.strip_prefix(&top).unwrap_or(path), is_folder)
    });
    let mut walked = Walked::default();
    // The device of each folder on the way down.
    let mut devices = Vec::new();
    for entry in walker.build() {
        let is_wanted = |entry: &ignore::DirEntry| {
            entry
                .file_type()
                .is_some_and(|kind| kind.is_dir() || (kind.is_file() && is_document(entry.path())))
        };
        let found = entry.and_then(|it| Ok(if is_wanted(&it) { Some((it.metadata()?, it)) } else { None }));
        let (metadata, entry) = match found {
            Ok(Some(found)) => found,
            Ok(None) => continue,
            Err(error) => {
                walked.unreadable.extend(unreadable(&error).filter(|(path, _)| is_within(path, targets)));
                continue;
            }
        };
        if metadata.is_dir() {
            devices.truncate(entry.depth());
            if devices.last() != Some(&drive::device(&metadata)) {
                walked.drives.push(entry.path().into());
            }
            devices.push(drive::device(&metadata));
        }
        if (metadata.is_dir() || entry.path_is_symlink()) && is_within(entry.path(), targets) {
            listen(entry.path(), entry.path_is_symlink());
            walked.listened.insert(entry.path().into());
        }
        if metadata.is_file() {
            walked.documents.push((entry.into_path(), metadata));
        }
    }
    walked.documents.sort_unstable_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
    walked
}

pub fn is_within(path: &Path, targets: &BTreeSet<PathBuf>) -> bool {
    // No target lies in another, so only the last one before a path can hold it.
    let mut before = targets.range::<Path, _>((Bound::Unbounded, Bound::Included(path)));
    before.next_back().is_some_and(|target| path.starts_with(target))
}

fn leads_to(folder: &Path, targets: &BTreeSet<PathBuf>) -> bool {
    let mut after = targets.range::<Path, _>((Bound::Included(folder), Bound::Unbounded));
    after.next().is_some_and(|target| target.starts_with(folder))
}

/// Those of some paths that lie in no other of them.
pub fn outermost(paths: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let mut paths = Vec::from_iter(paths);
    paths.dedup_by(|path, earlier| path.starts_with(earlier));
    paths.into_iter().cloned().collect()
}

/// Loops, dangling links and files that have just gone are no faults.
fn unreadable(error: &ignore::Error) -> Option<(PathBuf, String)> {
    match error {
        ignore::Error::WithDepth { err, .. } => unreadable(err),
        ignore::Error::WithPath { path, err } => {
            let cause = err.io_error().filter(|cause| cause.kind() != ErrorKind::NotFound)?;
            (!path.is_symlink()).then(|| (path.clone(), format!("{}: {}", path.display(), cause.kind())))
        }
        _ => None,
    }
}
