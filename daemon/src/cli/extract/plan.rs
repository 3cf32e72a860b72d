//! How each file is to be read: as the options say, or else as the nearest `eventlens.toml` above it does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use eventlens_events::Ontology;
use eventlens_formats::readers::ReadOptions;

use super::Options;
use crate::models::{Lens, Models};
use crate::server::real_path;
use crate::watch::SettingsFile;

/// Files in a row that have the same settings.
pub struct Batch {
    pub paths: Vec<PathBuf>,
    pub lens: Lens,
    pub reading: ReadOptions,
}

pub fn batches(paths: &[PathBuf], options: &Options, models: &Models) -> Result<Vec<Batch>> {
    let mut nearest = HashMap::new();
    let mut folder_of = |path: &PathBuf| {
        let above = std::path::absolute(path).ok().filter(|_| path.as_os_str() != "-")?.parent()?.to_owned();
        let find = |above: &PathBuf| SettingsFile::nearest(&real_path(above), |_| ());
        nearest.entry(above).or_insert_with_key(find).clone()
    };
    let placed = Vec::from_iter(paths.iter().map(|path| (folder_of(path), path)));
    let (mut batches, mut known) = (Vec::new(), HashMap::new());
    for run in placed.chunk_by(|a, b| a.0 == b.0) {
        let folder = run[0].0.as_deref();
        let (lens, reading) = known.remove(&folder).map_or_else(|| choose(folder, options, models), Ok)?;
        known.insert(folder, (lens.clone(), reading.clone()));
        batches.push(Batch { paths: run.iter().map(|&(_, path)| path.clone()).collect(), lens, reading });
    }
    Ok(batches)
}

fn choose(folder: Option<&Path>, options: &Options, models: &Models) -> Result<(Lens, ReadOptions)> {
    let file = folder.map(SettingsFile::of).transpose()?.unwrap_or_default();
    // A path in an option starts at the current folder, and one in the file at its own.
    let start = |option: &Option<String>| folder.filter(|_| option.is_none()).unwrap_or(Path::new(""));
    let name = options.ontology.as_deref().unwrap_or(file.ontology());
    let ontology = Ontology::load_from(start(&options.ontology), name)?;
    let model = options.model.model.as_deref().or(file.model.as_deref());
    Ok((models.lens(start(&options.model.model), model, ontology)?, options.reading.clone().or(file.reading)))
}
