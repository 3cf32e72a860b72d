//! Which language model the user wants.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use clap::{Args, FromArgMatches};
use eventlens_network::files::cache::folder;
use eventlens_network::files::model_file;

use crate::cache::Cache;
use crate::local::Local;
use crate::server::Server;
use crate::{Error, Llm, Result, Source, gguf, process};

/// Apache-2.0, multilingual, 2.5 GB, and it answers without first thinking aloud.
pub const CHAT_MODEL: &str = "unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf";

#[derive(Args, Clone, Debug, Default)]
#[group(id = "language model")]
pub struct Options {
    /// A GGUF file, a hub's OWNER/NAME/FILE.gguf, a T5 or Llama model's folder or hub name, or the server's model
    #[arg(long, env = "EVENTLENS_LLM_MODEL", value_name = "MODEL")]
    pub llm: Option<String>,

    /// Send the text to this OpenAI-compatible server, such as http://localhost:8080/v1, with any key in
    /// EVENTLENS_LLM_KEY
    #[arg(long, env = "EVENTLENS_LLM_SERVER", value_name = "URL")]
    pub llm_server: Option<String>,

    /// Threads for the language model [default: one a core, up to 8]
    #[arg(long, env = "EVENTLENS_LLM_THREADS", value_name = "N")]
    pub llm_threads: Option<NonZeroU16>,
}

impl Options {
    /// What the environment variables alone say.
    pub fn from_environment() -> Result<Self> {
        let found = Self::augment_args(clap::Command::new("eventlens")).try_get_matches_from(["eventlens"]);
        found
            .and_then(|found| Self::from_arg_matches(&found))
            .map_err(|error| Error::Model(error.to_string()))
    }

    /// A model whose answers are kept on disk, so that a stopped run resumes. `default` is a local one's name.
    pub fn open(&self, default: &str) -> Result<Llm> {
        let llm = self.open_uncached(default)?;
        let identity = match &llm.source {
            Source::Local(local) => &local.identity,
            Source::Server(server) => &server.identity,
        };
        Ok(Llm { cache: Some(Cache::open(&folder().join("answers"), identity)?), ..llm })
    }

    pub fn open_uncached(&self, default: &str) -> Result<Llm> {
        let [name, url] = [&self.llm, &self.llm_server].map(|it| it.as_deref().filter(|it| !it.is_empty()));
        let source = match url {
            Some(url) => Source::Server(Server::new(url, name)?),
            None => Source::Local(Local::new(&file_to_run(name.unwrap_or(default))?, self.llm_threads)?),
        };
        Ok(Llm { source, cache: None })
    }
}

pub(crate) fn file_to_run(name: &str) -> Result<PathBuf> {
    // Without the program, a download would be for nothing.
    process::program()?;
    gguf_file(name)
}

/// The file of a model that `--llm` names, downloaded or converted now if need be.
pub fn gguf_file(name: &str) -> Result<PathBuf> {
    let (path, parts) = (Path::new(name), name.splitn(3, '/').collect::<Vec<_>>());
    // A repository of GGUF files has such a name too, and needs its file named.
    let is_gguf = name.to_lowercase().ends_with("gguf");
    // A mistyped path is not for the hub to see.
    let could_be_on_hub = name.split('/').all(|part| !part.is_empty() && !part.starts_with(['.', '~']))
        && !Path::new(parts[0]).exists();
    Ok(match parts[..] {
        _ if path.is_file() => path.into(),
        _ if path.is_dir() => gguf::convert_named(name)?,
        [owner, model, file] if could_be_on_hub && is_gguf => model_file(&format!("{owner}/{model}"), file)?,
        [_, _] if could_be_on_hub && !is_gguf => gguf::convert_named(name)?,
        _ => {
            return Err(Error::Model(format!(
                "{name}: there is no such file or folder\n\
                 help: a model on the hub is OWNER/NAME/FILE.gguf, or OWNER/NAME for a T5 or Llama model"
            )));
        }
    })
}
