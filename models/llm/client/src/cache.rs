//! One model's answers, in a file that only grows. Requests are kept as hashes.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use eventlens_llm_wire::VERSION;
use eventlens_network::{Error, Result};
use xxhash_rust::xxh3::xxh3_128;

use crate::{Failure, Outcome, Request};

pub struct Cache {
    path: PathBuf,
    file: File,
    known: Mutex<HashMap<u128, Outcome>>,
}

impl Cache {
    pub fn open(folder: &Path, model: &str) -> Result<Self> {
        let path = folder.join(format!("{VERSION}-{:032x}.jsonl", xxh3_128(model.as_bytes())));
        let mut bytes = Vec::new();
        let mut read = || {
            std::fs::create_dir_all(folder)?;
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            let mut file = options.create(true).read(true).append(true).open(&path)?;
            file.read_to_end(&mut bytes)?;
            io::Result::Ok(file)
        };
        let file = read().map_err(Error::at(&path))?;
        let known = bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        Ok(Self { path, file, known: Mutex::new(known.collect()) })
    }

    pub fn get(&self, request: &Request) -> Option<Outcome> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner).get(&key(request)).cloned()
    }

    /// A crash or a server's refusal may not happen again, so it is not kept.
    pub fn put(&self, request: &Request, outcome: &Outcome) -> Result<()> {
        if matches!(outcome, Ok(_) | Err(Failure::Unfinished)) {
            let entry = (key(request), outcome.clone());
            let line = serde_json::to_string(&entry).map_err(Error::at(&self.path))?;
            // The line break comes first, so that a line which a killed run left half written spoils no other.
            (&self.file).write_all(format!("\n{line}").as_bytes()).map_err(Error::at(&self.path))?;
            self.known.lock().unwrap_or_else(PoisonError::into_inner).extend([entry]);
        }
        Ok(())
    }
}

fn key(request: &Request) -> u128 {
    xxh3_128(&serde_json::to_vec(request).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_outlast_a_run_that_was_killed_while_writing() {
        let folder = tempfile::tempdir().unwrap();
        let open = |model| Cache::open(folder.path(), model).unwrap();
        let [first, second, third] = ["a", "b", "c"].map(|prompt| Request::new(prompt, 9));
        let cache = open("model");
        cache.put(&first, &Ok("one\nline".into())).unwrap();
        cache.put(&third, &Err(Failure::Failed("crashed".into()))).unwrap();
        (&cache.file).write_all(b"\n[12,{\"Ok\":\"\xe0").unwrap();
        open("model").put(&second, &Err(Failure::Unfinished)).unwrap();

        let cache = open("model");
        assert_eq!(cache.get(&first), Some(Ok("one\nline".into())));
        assert_eq!(cache.get(&second), Some(Err(Failure::Unfinished)));
        assert_eq!(cache.get(&third), None);
        assert_eq!(cache.get(&first.clone().sampled(0.7, 1)), None);
        assert_eq!(open("another model").get(&first), None);
    }
}
