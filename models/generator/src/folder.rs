//! A trained generator: a manifest, and an adapter for its base.

use std::borrow::Cow;
use std::path::Path;

use eventlens_events::Mistake;
use eventlens_events::mistake::{parse_versioned, read_text};
use eventlens_network::files::Base;
use eventlens_network::files::cache::write_whole;
use eventlens_network::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::prompt::Prompting;

const MANIFEST: &str = "generator.toml";
const ADAPTER: &str = "adapter.safetensors";

const SHIPPED: &[(Writes, &str, &[u8])] = &[
    (
        Writes::Answers,
        include_str!("../../weights/flan-t5-small/generator.toml"),
        include_bytes!("../../weights/flan-t5-small/adapter.safetensors"),
    ),
    (
        Writes::Questions,
        include_str!("../../weights/flan-t5-small-questions/generator.toml"),
        include_bytes!("../../weights/flan-t5-small-questions/adapter.safetensors"),
    ),
];

pub struct Generator {
    pub manifest: Manifest,
    /// A safetensors file.
    pub adapter: Cow<'static, [u8]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    /// Tells the start, settings and data of the stage that wrote it from any other's.
    pub run: String,
    pub writes: Writes,
    pub prompts: Prompting,
    pub base: Base,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Writes {
    /// To questions about a passage or a frame's roles.
    Answers,
    Questions,
}

impl Writes {
    /// The name of the shipped generator that writes these.
    pub const fn shipped(self) -> &'static str {
        match self {
            Self::Answers => "flan-t5-small",
            Self::Questions => "flan-t5-small-questions",
        }
    }
}

impl Generator {
    /// The version of the folder's format, which includes the wording of the prompts.
    pub const FORMAT: u32 = 1;

    /// A shipped generator by name, or a folder that training wrote.
    pub fn open(name_or_path: &str, writes: Writes) -> Result<Self> {
        Self::open_from(Path::new(""), name_or_path, writes)
    }

    /// As [`Self::open`], where a relative path starts at `folder`.
    pub fn open_from(folder: &Path, name: &str, writes: Writes) -> Result<Self> {
        let (path, shipped) = (folder.join(name), writes.shipped());
        let refusal = |cause: &str| {
            let help =
                format!("name `{shipped}`, or a folder with the {MANIFEST} that `eventlens train` wrote");
            Err(Mistake::new(path.display(), cause).help(help).into())
        };
        let generator = match SHIPPED.iter().find(|(known, ..)| known.shipped() == name) {
            Some(&(_, manifest, adapter)) => {
                Self { manifest: Manifest::parse(name, manifest)?, adapter: adapter.into() }
            }
            None if Self::is_in(&path) => Self::read(&path)?,
            None => return refusal("no such generator"),
        };
        match generator.manifest.writes {
            found if found == writes => Ok(generator),
            Writes::Answers => refusal("this generator writes frames, not questions"),
            Writes::Questions => refusal("this generator writes questions, not frames"),
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let (manifest, adapter) = (folder.join(MANIFEST), folder.join(ADAPTER));
        Ok(Self {
            manifest: Manifest::parse(&manifest.display().to_string(), &read_text(&manifest)?)?,
            adapter: std::fs::read(&adapter).map_err(Error::at(&adapter))?.into(),
        })
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        write_whole(&folder.join(ADAPTER), &self.adapter)?;
        write_whole(
            &folder.join(MANIFEST),
            toml::to_string(&self.manifest).map_err(Error::at(folder))?.as_bytes(),
        )
    }
}

impl Manifest {
    fn parse(origin: &str, text: &str) -> Result<Self, Mistake> {
        parse_versioned(origin, text, "generator", Generator::FORMAT)
    }
}
