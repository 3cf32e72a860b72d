//! Where a daemon keeps its files and its socket.

use std::io;
use std::path::{Path, PathBuf};

use interprocess::local_socket::{GenericFilePath, Name, ToFsName};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    pub const VARIABLE: &str = "EVENTLENS_HOME";

    /// `EVENTLENS_HOME`, or else `eventlens` in the user's folder for local data.
    pub fn of_user() -> io::Result<Self> {
        let chosen = std::env::var_os(Self::VARIABLE).filter(|value| !value.is_empty()).map(PathBuf::from);
        let folder = chosen.or_else(|| Some(dirs::data_local_dir()?.join("eventlens")));
        Self::at(&folder.ok_or_else(|| io::Error::other("there is no home folder; set EVENTLENS_HOME"))?)
    }

    /// Makes the folder if it is not there.
    pub fn at(folder: &Path) -> io::Result<Self> {
        let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", folder.display()));
        make_private(folder).and_then(|()| dunce::canonicalize(folder)).map(Self).map_err(named)
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn socket_name(&self) -> io::Result<Name<'static>> {
        self.socket()?.to_fs_name::<GenericFilePath>()
    }

    /// A Unix socket, in a folder that only this user can enter.
    #[cfg(unix)]
    pub fn socket(&self) -> io::Result<PathBuf> {
        use std::os::unix::fs::MetadataExt;

        /// macOS allows 103 bytes, and Linux 107.
        const LONGEST_PATH: usize = 100;

        let user = rustix::process::geteuid().as_raw();
        let mut socket = self.0.join("run/daemon.sock");
        if socket.as_os_str().len() > LONGEST_PATH {
            socket = format!("/tmp/eventlens-{user}/{}.sock", self.digest()).into();
        }
        let folder = socket.parent().unwrap_or(&self.0);
        make_private(folder)?;
        let found = folder.symlink_metadata()?;
        if found.uid() != user || found.mode() & 0o077 != 0 {
            let cause = format!("{} must belong to you and be closed to others (mode 700)", folder.display());
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
        }
        Ok(socket)
    }

    /// A named pipe.
    #[cfg(windows)]
    pub fn socket(&self) -> io::Result<PathBuf> {
        Ok(format!(r"\\.\pipe\eventlens-{}", self.digest()).into())
    }

    fn digest(&self) -> String {
        format!("{:016x}", xxh3_64(self.0.as_os_str().as_encoded_bytes()))
    }
}

fn make_private(folder: &Path) -> io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
