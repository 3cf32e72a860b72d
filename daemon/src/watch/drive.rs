//! What a folder's drive is, and whether it is there.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use eventlens_extractor::key_of;

/// Changes whenever a file does, but for a second change within one tick of the drive's clock.
pub fn stamp(file: &Metadata) -> i64 {
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (file.ino(), file.ctime(), file.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = file.created().ok();
    key_of((file.len(), file.modified().ok(), identity)) as i64
}

/// Whether a file was written in the last moments.
pub fn is_younger(file: &Metadata, age: Duration) -> bool {
    file.modified().is_ok_and(|time| SystemTime::now().duration_since(time).is_ok_and(|since| since < age))
}

#[cfg(unix)]
pub fn device(file: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::dev(file)
}

#[cfg(not(unix))]
pub fn device(_: &Metadata) -> u64 {
    0
}

/// Where the drive that holds a folder is mounted.
pub fn mount_point(folder: &Path) -> Option<PathBuf> {
    dunce::canonicalize(folder).ok()?.ancestors().find(|above| is_mounted(above)).map(PathBuf::from)
}

/// Whether a folder is gone or empty only because its drive is not mounted.
pub fn is_offline(folder: &Path, mount_point: &Path) -> bool {
    !is_mounted(mount_point) && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

fn is_mounted(folder: &Path) -> bool {
    let device_of = |path: &Path| path.metadata().ok().as_ref().map(device);
    device_of(folder).is_some_and(|own| Some(own) != folder.parent().and_then(device_of))
}

/// Changes that other machines make to such a drive cause no events here.
#[cfg(target_os = "linux")]
pub fn is_remote(folder: &Path) -> bool {
    /// From statfs(2): NFS, SMB, SMB2, CIFS, FUSE, 9P, Ceph, AFS and Coda.
    const KINDS: [u32; 9] =
        [0x6969, 0x517b, 0xfe534d42, 0xff534d42, 0x65735546, 0x01021997, 0x00c36400, 0x5346414f, 0x73757245];
    rustix::fs::statfs(folder).is_ok_and(|drive| KINDS.contains(&(drive.f_type as u32)))
}

#[cfg(target_os = "macos")]
pub fn is_remote(folder: &Path) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::statfs(folder).is_ok_and(|drive| drive.f_flags & MNT_LOCAL == 0)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn is_remote(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|path| path.to_string_lossy().starts_with(r"\\?\UNC\"))
}
