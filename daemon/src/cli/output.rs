//! Where results go. A file is replaced only once all of it is written.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::AutoStream;
use anyhow::{Context, Result};
use tempfile::TempPath;

pub struct Output {
    pub stream: BufWriter<AutoStream<Box<dyn Write>>>,
    /// The draft, and the file that it is to become.
    pending: Option<(TempPath, PathBuf)>,
}

impl Output {
    /// Standard output, if there is no path.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            let stream = AutoStream::new(Box::new(io::stdout()) as _, AutoStream::choice(&io::stdout()));
            return Ok(Self { stream: BufWriter::new(stream), pending: None });
        };
        Self::open_file(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn open_file(path: &Path) -> io::Result<Self> {
        let (file, pending) = if path.exists() && !path.is_file() {
            (std::fs::File::create(path)?, None)
        } else {
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let mut builder = tempfile::Builder::new();
            let create = |draft: &Path| std::fs::File::create_new(draft);
            let (file, draft) =
                builder.prefix(".eventlens").make_in(path.parent().unwrap_or(&path), create)?.into_parts();
            if let Ok(replaced) = path.metadata() {
                file.set_permissions(replaced.permissions())?;
            }
            (file, Some((draft, path)))
        };
        Ok(Self { stream: BufWriter::new(AutoStream::never(Box::new(file) as _)), pending })
    }

    pub fn finish(mut self) -> Result<()> {
        self.stream.flush()?;
        drop(self.stream);
        let Some((draft, path)) = self.pending else { return Ok(()) };
        draft.persist(&path).with_context(|| format!("cannot write {}", path.display()))
    }
}
