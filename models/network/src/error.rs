use std::path::{Path, PathBuf};

use eventlens_events::Mistake;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Mistake(#[from] Mistake),

    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },

    #[error(
        "{what} is not in the cache and cannot be downloaded: {cause}\n\
         help: connect to the network once, or save {url} as {}", destination.display()
    )]
    Unavailable { what: String, cause: String, url: String, destination: PathBuf },

    #[error("not in the cache")]
    NotCached,

    #[error("{what} has SHA-256 {found}, but the model needs {expected}\nhelp: {help}")]
    Checksum { what: String, found: String, expected: String, help: &'static str },

    #[error("the model's weights do not fit its design: {0}")]
    Weights(String),

    #[error("the tokenizer failed: {0}")]
    Tokenizer(String),
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub fn at<E: ToString>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}
