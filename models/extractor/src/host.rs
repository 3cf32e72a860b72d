//! What a program decides about a reading: when its passes run, and what is kept of them.

use std::hash::Hash;
use std::sync::Arc;

use eventlens_network::files::Array;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::Result;

/// Stands for all that went into a result: the model, the wording and the text.
pub type Key = u128;

/// The shared layers' output for one passage. It is large, at most about 1 MB.
pub type States = Arc<Array>;

pub trait Host: Sync {
    /// Calls `pass` with each number below `count`, in any order and side by side. A pass is one
    /// passage or one event's window.
    fn run(&self, count: usize, pass: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()>;

    /// A passage's triggers or a window's arguments. These hold offsets and scores, and no text.
    fn recall(&self, _: Key) -> Option<String> {
        None
    }

    fn remember(&self, _: Key, _result: &str) {}

    fn recall_states(&self, _: Key) -> Option<States> {
        None
    }

    fn remember_states(&self, _: Key, _: &States) {}
}

/// Runs passes at once on rayon's pool, and keeps nothing.
pub(crate) struct Alone;

impl Host for Alone {
    fn run(&self, count: usize, pass: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
        (0..count).into_par_iter().with_max_len(1).try_for_each(pass)
    }
}

pub fn key_of(inputs: impl Hash) -> Key {
    let mut hasher = Xxh3::new();
    inputs.hash(&mut hasher);
    hasher.digest128()
}

/// Differs between any two models that can give different results.
pub fn key_of_model(model: &crate::Model) -> Key {
    let manifest = &model.manifest;
    let choices = format!("{:?} {:?} {:?}", manifest.design, manifest.thresholds, manifest.ontologies);
    key_of((env!("CARGO_PKG_VERSION"), model.fingerprint(), choices))
}
