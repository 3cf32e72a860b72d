//! Asks a language model: a GGUF file in the program `eventlens-llm`, or a server that the user names.

pub mod arguments;
mod cache;
mod local;
mod options;
pub mod paraphrase;
mod process;
mod server;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

pub use eventlens_gguf as gguf;
use eventlens_llm_wire::Reply;
pub use eventlens_llm_wire::{Failure, Outcome, Request};
use indicatif::ProgressBar;

use self::cache::Cache;
use self::local::Local;
pub use self::options::{CHAT_MODEL, Options, gguf_file};
pub use self::process::working_program;
use self::server::Server;

/// How soon a caller that has lost interest is noticed.
const PATIENCE: Duration = Duration::from_millis(100);

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why no request can be answered. What goes wrong with one request is a [`Failure`].
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Files(#[from] eventlens_network::Error),

    #[error(
        "this needs eventlens-llm, which is neither beside eventlens nor on PATH\n\
         help: run `cargo xtask llm` in a clone of the eventlens repository, and put its target/release on PATH\n\
         help: or, with CMake and libclang, repeat your `cargo install --git` for the package eventlens-llm"
    )]
    NoProgram,

    #[error("{0}")]
    Model(String),

    #[error("{url}: {cause}")]
    Server { url: String, cause: String },

    #[error("the work was cancelled")]
    Cancelled,
}

/// Replies as they are finished. The work is dropped with it.
type Replies = Receiver<Result<Option<Reply>>>;

/// The other end of [`Replies`]. `None` only asks whether anyone still listens.
type Replier = mpsc::Sender<Result<Option<Reply>>>;

pub struct Llm {
    source: Source,
    cache: Option<Cache>,
}

enum Source {
    Local(Local),
    Server(Server),
}

impl Llm {
    /// A GGUF file here or on the hub, or a folder or hub name of a T5 or Llama model, which is converted once.
    pub fn local(name: &str) -> Result<Self> {
        Self::file(&options::file_to_run(name)?)
    }

    /// The program is started when it is first needed, again after a crash, and stopped when it is idle.
    pub fn file(gguf: &Path) -> Result<Self> {
        Ok(Self { source: Source::Local(Local::new(gguf, None)?), cache: None })
    }

    /// Whether a request may have a form, which no server's interface offers.
    pub fn can_constrain(&self) -> bool {
        matches!(self.source, Source::Local(_))
    }

    /// One outcome a request, in order. Requests that are given together are worked on together.
    pub fn generate(&self, requests: &[Request]) -> Result<Vec<Outcome>> {
        self.generate_while(requests, |_| ControlFlow::Continue(()))
    }

    /// As [`Self::generate`], with a progress bar on standard error.
    pub fn generate_with_progress(&self, requests: &[Request]) -> Result<Vec<Outcome>> {
        let bar = ProgressBar::new(requests.len() as u64);
        let outcomes = self.generate_while(requests, |done| {
            bar.set_position(done as u64);
            ControlFlow::Continue(())
        });
        bar.finish_and_clear();
        outcomes
    }

    /// As [`Self::generate`]. `watch` is often told how many are done, and may cancel the rest.
    pub fn generate_while(
        &self,
        requests: &[Request],
        mut watch: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Result<Vec<Outcome>> {
        let mut outcomes: Vec<_> = requests.iter().map(|request| self.cache.as_ref()?.get(request)).collect();
        let open: Vec<_> = (0..requests.len()).filter(|&index| outcomes[index].is_none()).collect();
        let mut done = requests.len() - open.len();
        let replies = self.begin(open.iter().map(|&index| requests[index].clone()).collect());
        while done < requests.len() {
            match replies.recv_timeout(PATIENCE) {
                Ok(Ok(Some(Reply { index, outcome }))) => {
                    let index = open[index];
                    self.cache.iter().try_for_each(|cache| cache.put(&requests[index], &outcome))?;
                    outcomes[index] = Some(outcome);
                    done += 1;
                }
                Ok(Ok(None)) | Err(RecvTimeoutError::Timeout) => {}
                Ok(Err(error)) => return Err(error),
                Err(RecvTimeoutError::Disconnected) => return Err(Error::Cancelled),
            }
            if watch(done).is_break() {
                return Err(Error::Cancelled);
            }
        }
        Ok(outcomes.into_iter().flatten().collect())
    }

    fn begin(&self, requests: Vec<Request>) -> Replies {
        let (replier, replies) = mpsc::channel();
        match &self.source {
            _ if requests.is_empty() => {}
            Source::Local(local) => local.begin(requests, replier),
            Source::Server(server) => server.begin(requests, replier),
        }
        replies
    }
}
