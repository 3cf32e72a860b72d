//! Downloads from the Hugging Face hub, into the cache folders that its own tools use.

use std::error::Error as _;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use digest_io::IoWrapper;
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use reqwest::blocking::{Client, Response};
use sha2::{Digest, Sha256};

use super::cache::{make_once, variable, write_whole};
use crate::{Error, Result};

/// One file of a model that is a folder, or else a repository on the hub.
pub fn model_file(model: &str, name: &str) -> Result<PathBuf> {
    if Path::new(model).is_dir() {
        return Ok(Path::new(model).join(name));
    }
    let hub = Hub::from_environment();
    hub.file(model, &hub.revision(model)?, name, None)
}

pub(super) struct Hub {
    endpoint: String,
    cache: PathBuf,
    offline: bool,
}

impl Hub {
    pub fn from_environment() -> Self {
        let setting = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let user_cache = variable("XDG_CACHE_HOME").or_else(|| Some(dirs::home_dir()?.join(".cache")));
        let home = variable("HF_HOME").unwrap_or_else(|| user_cache.unwrap_or_default().join("huggingface"));
        Self {
            endpoint: setting("HF_ENDPOINT")
                .as_deref()
                .unwrap_or("https://huggingface.co")
                .trim_end_matches('/')
                .into(),
            cache: variable("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub")),
            offline: setting("HF_HUB_OFFLINE")
                .is_some_and(|value| matches!(&*value.to_lowercase(), "1" | "on" | "yes" | "true")),
        }
    }

    /// The commit of a repository's main branch, as first seen on this machine.
    pub fn revision(&self, repository: &str) -> Result<String> {
        #[derive(serde::Deserialize)]
        struct Listing {
            sha: String,
        }
        let path = self.folder(repository).join("refs/main");
        make_once(&path, |draft| {
            let listing =
                self.get(&format!("{}/api/models/{repository}", self.endpoint)).and_then(|response| {
                    serde_json::from_reader::<_, Listing>(response).map_err(|error| error.to_string())
                });
            let listing = listing.map_err(|cause| {
                eventlens_events::Mistake::new(
                    repository,
                    format!("not a folder, and not found on the hub: {cause}"),
                )
                .help("name a hub model, or a folder with config.json, model.safetensors and tokenizer.json")
            })?;
            write_whole(draft, listing.sha.as_bytes())
        })?;
        Ok(std::fs::read_to_string(&path).map_err(Error::at(&path))?.trim().into())
    }

    /// A file's place in the cache, after downloading it if need be.
    pub fn file(
        &self,
        repository: &str,
        revision: &str,
        name: &str,
        sha256: Option<&str>,
    ) -> Result<PathBuf> {
        let destination = self.folder(repository).join("snapshots").join(revision).join(name);
        let url = format!("{}/{repository}/resolve/{revision}/{name}", self.endpoint);
        let what = format!("{name} of {repository}");
        make_once(&destination, |draft| {
            self.download(&what, &url, draft).map_err(|cause| Error::Unavailable {
                what: what.clone(),
                cause,
                url: url.clone(),
                destination: destination.clone(),
            })?;
            let help = "nothing was kept; try again, and check HF_ENDPOINT or your proxy if it happens again";
            checksum(draft, &format!("the download of {what}"), sha256, help).map(drop)
        })?;
        Ok(destination)
    }

    fn folder(&self, repository: &str) -> PathBuf {
        self.cache.join(format!("models--{}", repository.replace('/', "--")))
    }

    fn download(&self, what: &str, url: &str, path: &Path) -> Result<(), String> {
        let response = self.get(url)?;
        let size = response.content_length();
        eprintln!(
            "Downloading {what}{}",
            size.map_or(String::new(), |size| format!(" ({})", HumanBytes(size)))
        );
        let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left");
        let bar = size.map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar = bar.with_style(style.map_err(|error| error.to_string())?);
        let saved = File::create(path).and_then(|mut file| {
            io::copy(&mut bar.wrap_read(response), &mut file)?;
            file.sync_all()
        });
        bar.finish_and_clear();
        saved.map_err(|error| error.to_string())
    }

    fn get(&self, url: &str) -> Result<Response, String> {
        if self.offline {
            return Err("HF_HUB_OFFLINE is set".into());
        }
        // The blocking client applies `timeout` to each read, not to the whole body.
        let client =
            Client::builder().connect_timeout(Duration::from_secs(20)).timeout(Duration::from_secs(300));
        client.build().and_then(|client| client.get(url).send()?.error_for_status()).map_err(|error| {
            let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
            root.map_or_else(|| error.to_string(), ToString::to_string)
        })
    }
}

/// A file's SHA-256, which must be `expected` if that is given.
pub(super) fn checksum(
    path: &Path,
    what: &str,
    expected: Option<&str>,
    help: &'static str,
) -> Result<String> {
    let mut hasher = IoWrapper(Sha256::new());
    File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher)).map_err(Error::at(path))?;
    let found = hex::encode(hasher.0.finalize());
    match expected {
        Some(expected) if expected != found => {
            Err(Error::Checksum { what: what.into(), found, expected: expected.into(), help })
        }
        _ => Ok(found),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    const ABC_SHA256: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    /// A hub that answers one request for each body, always announcing three bytes.
    fn hub_serving(bodies: &'static [&str], cache: &Path) -> Hub {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for body in bodies {
                let (mut stream, _) = listener.accept().unwrap();
                BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
                write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: 3\r\n\r\n{body}").unwrap();
            }
        });
        Hub { endpoint, cache: cache.into(), offline: false }
    }

    #[test]
    fn only_a_whole_and_right_download_lands_and_it_then_serves_offline() {
        let cache = tempfile::tempdir().unwrap();
        let mut hub = hub_serving(&["ab", "abd", "abc"], cache.path());
        let fetch = |hub: &Hub| hub.file("maker/model", "c0ffee", "weights", Some(ABC_SHA256));
        assert!(matches!(fetch(&hub), Err(Error::Unavailable { .. })));
        assert!(matches!(fetch(&hub), Err(Error::Checksum { .. })));
        assert_eq!(std::fs::read(fetch(&hub).unwrap()).unwrap(), b"abc");
        hub.offline = true;
        assert!(fetch(&hub).unwrap().ends_with("models--maker--model/snapshots/c0ffee/weights"));
    }

    #[test]
    fn offline_with_no_cache_says_what_to_put_where() {
        let cache = tempfile::tempdir().unwrap();
        let hub = Hub { offline: true, ..hub_serving(&[], cache.path()) };
        let message = hub.file("maker/model", "c0ffee", "weights", None).unwrap_err().to_string();
        assert!(message.contains("/maker/model/resolve/c0ffee/weights as "), "{message}");
        assert!(message.contains(cache.path().to_str().unwrap()), "{message}");
    }
}
