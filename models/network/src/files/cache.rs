//! Files that are made once and shared by every run.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

static MAY_MAKE: AtomicBool = AtomicBool::new(true);

/// Where exported models and ONNX Runtime are kept.
pub fn folder() -> PathBuf {
    variable("EVENTLENS_CACHE").unwrap_or_else(|| dirs::cache_dir().unwrap_or_default().join("eventlens"))
}

/// A path from the environment, unless the variable is unset or empty.
pub fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Every download and export goes through [`make_once`]. From now on in this process, that fails instead.
pub fn make_nothing() {
    MAY_MAKE.store(false, Ordering::Relaxed);
}

/// Makes `destination`, a file or a folder, unless it exists. `make` writes to the path that it is
/// given, which is then renamed, so the result lands whole or not at all. Of several processes, one
/// makes it while the others wait.
pub fn make_once<E: From<Error>>(
    destination: &Path,
    make: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<(), E> {
    if destination.exists() {
        return Ok(());
    }
    if !MAY_MAKE.load(Ordering::Relaxed) {
        return Err(Error::NotCached.into());
    }
    let workshop = destination.with_added_extension("partial");
    let lock_path = destination.with_added_extension("lock");
    let parent = destination.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(parent).map_err(Error::at(parent))?;
    let lock = File::create(&lock_path).map_err(Error::at(&lock_path))?;
    lock.lock().map_err(Error::at(&lock_path))?;
    if destination.exists() {
        return Ok(());
    }
    // Only a killed process leaves one behind.
    fs::remove_dir_all(&workshop).ok();
    fs::create_dir(&workshop).map_err(Error::at(&workshop))?;
    let draft = workshop.join("draft");
    let made =
        make(&draft).and_then(|()| Ok(fs::rename(&draft, destination).map_err(Error::at(destination))?));
    fs::remove_dir_all(&workshop).ok();
    made
}

/// Replaces a file with `bytes`, or leaves it as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_added_extension("partial");
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write().map_err(Error::at(path))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn of_several_makers_one_does_the_work() {
        let folder = tempfile::tempdir().unwrap();
        let (destination, makers) = (folder.path().join("made"), AtomicUsize::new(0));
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let make = |draft: &Path| {
                        makers.fetch_add(1, Ordering::SeqCst);
                        write_whole(draft, b"whole")
                    };
                    make_once(&destination, make).unwrap();
                    assert_eq!(fs::read(&destination).unwrap(), b"whole");
                });
            }
        });
        assert_eq!(makers.into_inner(), 1);
    }
}
