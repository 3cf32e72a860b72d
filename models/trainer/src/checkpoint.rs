//! All that a stopped run needs in order to go on, in one file that is replaced whole.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tch::Tensor;

use crate::torch::{Adam, Parameters};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub epoch: usize,
    /// Steps taken in this epoch, and in the whole run.
    pub step: usize,
    pub total_steps: usize,
    /// The best dev score so far, and its epoch.
    pub best: Option<(f64, usize)>,
}

#[derive(Serialize, Deserialize)]
struct Notes {
    format: u32,
    run: u64,
    progress: Progress,
}

pub struct Checkpoint {
    path: PathBuf,
    /// Tells this run's recipe and data from another's.
    run: u64,
}

impl Checkpoint {
    pub fn path(output: &Path) -> PathBuf {
        output.join("checkpoint.safetensors")
    }

    pub fn new(output: &Path, run: u64) -> Self {
        Self { path: Self::path(output), run }
    }

    pub fn save(&self, progress: &Progress, parameters: &Parameters, adam: &Adam) -> Result<()> {
        let notes = Notes { format: FORMAT, run: self.run, progress: progress.clone() };
        let notes = Tensor::from_slice(&serde_json::to_vec(&notes)?);
        let tensors = [
            ("notes", &notes),
            ("values", &parameters.values),
            ("mean", &adam.mean),
            ("variance", &adam.variance),
        ];
        let draft = self.path.with_added_extension("partial");
        let write = || -> Result<()> {
            Tensor::write_safetensors(&tensors, &draft)?;
            std::fs::File::options().write(true).open(&draft)?.sync_all()?;
            Ok(std::fs::rename(&draft, &self.path)?)
        };
        write().with_context(|| self.path.display().to_string())
    }

    /// Restores the parameters and the optimiser, if there is a checkpoint.
    pub fn restore(&self, parameters: &mut Parameters, adam: &mut Adam) -> Result<Option<Progress>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let mut restore = || {
            let tensors: HashMap<_, _> = Tensor::read_safetensors(&self.path)?.into_iter().collect();
            let tensor = |name: &str| tensors.get(name).with_context(|| format!("it has no {name}"));
            let notes: Notes = serde_json::from_slice(&Vec::<u8>::try_from(tensor("notes")?)?)?;
            ensure!(notes.format == FORMAT, "another version of eventlens wrote it");
            ensure!(notes.run == self.run, "it is from a run with another recipe or other data");
            let _guard = tch::no_grad_guard();
            parameters.values.f_copy_(tensor("values")?)?;
            adam.mean.f_copy_(tensor("mean")?)?;
            adam.variance.f_copy_(tensor("variance")?)?;
            Ok(Some(notes.progress))
        };
        restore().map_err(|cause: anyhow::Error| {
            let help = "choose another `--output`, or delete this one to start again";
            eventlens_events::Mistake::new(self.path.display(), format!("cannot resume: {cause}"))
                .help(help)
                .into()
        })
    }

    pub fn remove(&self) -> Result<()> {
        std::fs::remove_file(&self.path).with_context(|| self.path.display().to_string())
    }
}
