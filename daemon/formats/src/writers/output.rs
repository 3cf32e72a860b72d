//! Where results go. A file is replaced only once all of it is written.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anstream::AutoStream;

pub struct Output {
    pub stream: BufWriter<Box<dyn Write + Send>>,
    /// The draft, and the file that it is to become. The draft has no name, so Ctrl-C leaves nothing behind.
    pending: Option<(File, PathBuf)>,
    pub(super) has_colour: bool,
}

impl Output {
    /// Standard output, if there is no path.
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            let has_colour = AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
            let stream: Box<dyn Write + Send> =
                if has_colour { Box::new(AutoStream::auto(io::stdout())) } else { Box::new(io::stdout()) };
            return Ok(Self { stream: BufWriter::new(stream), pending: None, has_colour });
        };
        Self::open_file(path).map_err(cannot_write(path))
    }

    fn open_file(path: &Path) -> io::Result<Self> {
        let (file, pending) = if path.exists() && !path.is_file() {
            (File::create(path)?, None)
        } else {
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let draft = tempfile::tempfile_in(path.parent().unwrap_or(&path))?;
            (draft.try_clone()?, Some((draft, path)))
        };
        Ok(Self { stream: BufWriter::new(Box::new(file)), pending, has_colour: false })
    }

    pub(super) fn is_file(&self) -> bool {
        self.pending.is_some()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.stream.flush()?;
        drop(self.stream);
        let Some((draft, path)) = self.pending else { return Ok(()) };
        replace(&path, draft).map_err(cannot_write(&path))
    }
}

fn replace(path: &Path, mut draft: File) -> io::Result<()> {
    let create = |name: &Path| File::create_new(name);
    let mut named =
        tempfile::Builder::new().prefix(".eventlens").make_in(path.parent().unwrap_or(path), create)?;
    if let Ok(replaced) = path.metadata() {
        named.as_file().set_permissions(replaced.permissions())?;
    }
    draft.rewind()?;
    io::copy(&mut draft, named.as_file_mut())?;
    named.as_file().sync_all()?;
    named.persist(path)?;
    Ok(())
}

pub(super) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
