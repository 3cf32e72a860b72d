//! Writes a T5 or Llama model from Hugging Face's files, with any adapter merged in, as a GGUF file.

mod file;
mod llama;
pub mod t5;
mod tokenizer;

use std::path::{Path, PathBuf};

use eventlens_network::files::cache::{self, make_once};
use eventlens_network::files::{Base, BaseFiles, Weights, model_file};
use eventlens_network::{Error, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

use self::file::Gguf;

/// Raise it when the same model would be written differently.
const VERSION: u8 = 1;

/// The GGUF file of a pinned base with an adapter, as `Weights::serialize` writes one. It is made once.
pub fn convert(base: &Base, adapter: Option<&[u8]>) -> Result<PathBuf> {
    let identity = format!("{base:?} {:?}", adapter.map(xxh3_128));
    cached(&identity, |draft| write(&base.fetch()?, adapter, None, draft))
}

/// The GGUF file of a folder or of a repository on the hub. It is made once.
pub fn convert_named(model: &str) -> Result<PathBuf> {
    let config = model_file(model, "config.json")?;
    let (settings, template) = match Family::of(&config)? {
        Family::T5 => (None, None),
        Family::Llama => {
            let settings = model_file(model, "tokenizer_config.json")?;
            let template = llama::chat_template(&settings, || model_file(model, "chat_template.jinja").ok())?;
            (Some(settings), template)
        }
    };
    let tokenizer = model_file(model, "tokenizer.json")?;
    let files = BaseFiles { config, tokenizer, weights: model_file(model, "model.safetensors")? };
    let paths = [&files.config, &files.tokenizer, &files.weights].into_iter().chain(&settings);
    let stamps = paths.map(|path| stamp(path)).collect::<Result<Vec<_>>>()?;
    cached(&format!("{stamps:?} {template:?}"), |draft| write(&files, None, template.as_deref(), draft))
}

/// Changes when a file does, and is quick for a large one.
pub fn stamp(path: &Path) -> Result<String> {
    let read = || {
        let file = path.metadata()?;
        std::io::Result::Ok(format!("{:?} {} {:?}", path.canonicalize()?, file.len(), file.modified()?))
    };
    read().map_err(Error::at(path))
}

fn cached(identity: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let name = format!("{VERSION}-{:032x}.gguf", xxh3_128(identity.as_bytes()));
    let path = cache::folder().join("gguf").join(name);
    make_once(&path, make)?;
    Ok(path)
}

fn write(files: &BaseFiles, adapter: Option<&[u8]>, template: Option<&str>, path: &Path) -> Result<()> {
    let (mut gguf, family) = (Gguf::default(), Family::of(&files.config)?);
    let weights = Weights::open(&files.weights, adapter)?;
    let is_stray = |name: &String| {
        let adapted = name.strip_suffix(".lora_a").or_else(|| name.strip_suffix(".lora_b"));
        adapted.is_some_and(|name| !weights.has(name))
    };
    if let Some(name) = weights.own_names().into_iter().find(is_stray) {
        return Err(Error::Weights(format!("the base has no tensor for {name}")));
    }
    match family {
        Family::T5 => t5::add(&mut gguf, files, &weights)?,
        Family::Llama => llama::add(&mut gguf, files, &weights, template)?,
    }
    gguf.save(path).map_err(Error::at(path))
}

enum Family {
    T5,
    Llama,
}

impl Family {
    fn of(config: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Config {
            model_type: String,
        }
        match read_json::<Config>(config)?.model_type.as_str() {
            "t5" | "mt5" => Ok(Self::T5),
            "llama" => Ok(Self::Llama),
            other => Err(unsupported(config, &format!("a {other} model, only T5, mT5 and Llama"))),
        }
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&std::fs::read(path).map_err(Error::at(path))?).map_err(Error::at(path))
}

fn unsupported(path: &Path, what: &str) -> Error {
    Error::at(path)(format!("eventlens cannot convert {what}\nhelp: name a .gguf file of this model instead"))
}
