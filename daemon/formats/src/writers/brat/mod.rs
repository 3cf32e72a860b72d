//! A folder of brat standoff files. People label in it, so only what is still as it was written is replaced.

mod standoff;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use eventlens_events::Ontology;
use eventlens_events::corpus::brat::{CONFIGURATION, Configuration};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

use super::output::cannot_write;
use crate::Extraction;

const MANIFEST: &str = ".eventlens-brat.json";
const LONGEST_NAME: usize = 100;

/// What was written to a folder.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// The XXH3 hash of each file, by name.
    files: BTreeMap<String, String>,
}

pub struct Folder {
    path: PathBuf,
    draft: TempDir,
    manifest: Manifest,
    configuration: Configuration,
    /// In lower case, since some file systems ignore case.
    stems: HashSet<String>,
}

pub fn is_brat_folder(folder: &Path) -> bool {
    folder.join(MANIFEST).exists()
}

pub fn is_part(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "txt" || it == "ann" || it == "conf")
        && path.parent().is_some_and(is_brat_folder)
        && (path.with_extension("ann").exists() || path.ends_with(CONFIGURATION))
}

impl Folder {
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let path = path.filter(|path| *path != Path::new("-"));
        let path =
            path.ok_or_else(|| io::Error::other("brat is many files\nhelp: name a folder with `--output`"))?;
        let draft = replaceable(path).and_then(|_| {
            let absolute = std::path::absolute(path)?;
            let nearest = absolute.ancestors().find(|it| it.exists()).unwrap_or(path);
            TempDir::with_prefix_in(".eventlens", nearest)
        });
        Ok(Self {
            path: path.into(),
            draft: draft.map_err(cannot_write(path))?,
            manifest: Manifest { format: 1, files: BTreeMap::new() },
            configuration: Configuration::default(),
            stems: HashSet::new(),
        })
    }

    pub fn declare(&mut self, ontology: &Ontology) {
        for event_type in &ontology.types {
            self.configuration
                .declare(&event_type.name, event_type.roles.iter().map(|role| role.name.as_str()));
        }
    }

    pub fn write(&mut self, extraction: &Extraction) -> io::Result<()> {
        let stem = self.stem_for(extraction);
        let annotations = standoff::annotations(extraction, &mut self.configuration);
        self.add(format!("{stem}.txt"), extraction.document.text())?;
        self.add(format!("{stem}.ann"), &annotations)
    }

    fn stem_for(&mut self, Extraction { source, .. }: &Extraction) -> String {
        let name = match source.line {
            Some(_) => source.id.as_str().into(),
            None => Path::new(&source.id).file_stem().unwrap_or_default().to_string_lossy(),
        };
        let words: Vec<_> =
            name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty()).collect();
        let mut stem = if words.is_empty() { "document".into() } else { words.join("-") };
        stem.truncate(stem.floor_char_boundary(LONGEST_NAME));
        while !self.stems.insert(stem.to_lowercase()) {
            stem = format!("{stem}-{}", self.stems.len() + 1);
        }
        stem
    }

    fn add(&mut self, name: String, content: &str) -> io::Result<()> {
        fs::write(self.draft.path().join(&name), content).map_err(cannot_write(&self.path))?;
        self.manifest.files.insert(name, hash(content.as_bytes()));
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.add(CONFIGURATION.into(), &self.configuration.to_string())?;
        self.move_in().map_err(cannot_write(&self.path))
    }

    fn move_in(&self) -> io::Result<()> {
        // Someone may have labelled while the run went on.
        replaceable(&self.path)?.iter().try_for_each(fs::remove_file)?;
        fs::create_dir_all(&self.path)?;
        fs::write(self.path.join(MANIFEST), serde_json::to_vec(&self.manifest)?)?;
        self.manifest
            .files
            .keys()
            .try_for_each(|name| fs::rename(self.draft.path().join(name), self.path.join(name)))
    }
}

/// The files of an earlier run. It is an error if the folder holds anything else.
fn replaceable(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let manifest = fs::read(folder.join(MANIFEST)).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let Manifest { files, .. } = manifest.unwrap_or_default();
    let mut replaceable = Vec::new();
    for entry in folder.read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let path = folder.join(&name);
        let refusal = match files.get(&name) {
            None if name.starts_with('.') => continue,
            None => "was not written by eventlens",
            Some(written) if *written != hash(&fs::read(&path)?) => "has been edited",
            Some(_) => {
                replaceable.push(path);
                continue;
            }
        };
        return Err(io::Error::other(format!("its {name} {refusal}\nhelp: name a new or empty folder")));
    }
    Ok(replaceable)
}

fn hash(content: &[u8]) -> String {
    format!("{:016x}", xxh3_64(content))
}
