//! What a result was made from.

use std::io;
use std::path::Path;

use eventlens_events::Mistake;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// The file in a model's folder that has its recipe, its seed and the hashes of its data.
pub const TRAINING: &str = "training.json";

/// A path with its SHA-256. That of a folder is of its files' bytes, in the order of their names.
pub fn of_path(path: &Path) -> Result<Value, Mistake> {
    let mut hasher = digest_io::IoWrapper(Sha256::new());
    feed(path, &mut hasher).map_err(|error| Mistake::new(path.display(), error))?;
    Ok(json!({"path": path.display().to_string(), "sha256": hex::encode(hasher.0.finalize())}))
}

fn feed(path: &Path, hasher: &mut impl io::Write) -> io::Result<()> {
    if !path.is_dir() {
        return io::copy(&mut std::fs::File::open(path)?, hasher).map(drop);
    }
    let mut paths = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().filter(|it| it.is_file() || !it.is_symlink()).try_for_each(|path| feed(path, hasher))
}

/// A model's name or folder, the SHA-256 of its weights, and what its folder says of its training.
pub fn of_model(name: &str, weights: &[u8]) -> Value {
    let training = std::fs::read(Path::new(name).join(TRAINING)).ok();
    let training: Option<Value> = training.and_then(|json| serde_json::from_slice(&json).ok());
    json!({"name": name, "sha256": hex::encode(Sha256::digest(weights)), "training": training})
}
