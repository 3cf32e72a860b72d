//! A trained model: a manifest, and the weights that differ from its base.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use eventlens_events::mistake::{parse_versioned, read_text};
use eventlens_events::ontology::EventType;
use eventlens_events::{Mistake, Ontology};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::Base;
use super::cache::write_whole;
use crate::input::Asking;
use crate::scoring::{Scoring, Thresholds};
use crate::{Error, Result};

const MANIFEST: &str = "model.toml";
const WEIGHTS: &str = "weights.safetensors";

const SHIPPED: &[(&str, &str, &[u8])] = &[
    (
        Model::DEFAULT,
        include_str!("../../../weights/english/model.toml"),
        include_bytes!("../../../weights/english/weights.safetensors"),
    ),
    (
        Model::MULTILINGUAL,
        include_str!("../../../weights/multilingual/model.toml"),
        include_bytes!("../../../weights/multilingual/weights.safetensors"),
    ),
];

#[derive(Clone)]
pub struct Model {
    /// A shipped model's name, or the folder as it was given.
    pub name: String,
    pub manifest: Manifest,
    /// A safetensors file.
    pub weights: Cow<'static, [u8]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    pub design: Design,
    /// For an ontology that is not among `ontologies`.
    pub thresholds: Thresholds,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ontologies: BTreeMap<String, Scoring>,
    pub base: Base,
}

/// The choices that training and inference must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    /// How many layers read a passage once. The rest run once an event.
    pub shared_layers: usize,
    /// How many of the next layers also run once a passage, as copies that only find triggers.
    #[serde(default)]
    pub trigger_layers: usize,
    /// The window in which arguments are looked for.
    pub words_before: usize,
    pub words_after: usize,
    #[serde(default, skip_serializing_if = "Asking::is_packed")]
    pub asking: Asking,
}

impl Design {
    pub fn for_layers(layers: usize) -> Self {
        Self {
            shared_layers: layers * 2 / 3,
            trigger_layers: 0,
            words_before: 70,
            words_after: 50,
            asking: Asking::Packed,
        }
    }

    /// The layers of the base that the trigger layers are copies of.
    pub fn copied_layers(self) -> Range<usize> {
        self.shared_layers..self.shared_layers.saturating_add(self.trigger_layers)
    }
}

impl Model {
    /// The version of the model folder's format, which includes how the model's input is built.
    pub const FORMAT: u32 = 1;

    pub const DEFAULT: &str = "english";

    /// The model for Hindi and Bengali.
    pub const MULTILINGUAL: &str = "multilingual";

    /// Where in a folder of documents the models go that have learned its corrections.
    pub const CORRECTED: &str = ".eventlens/models";

    pub fn is_shipped(name: &str) -> bool {
        SHIPPED.iter().any(|(shipped, ..)| *shipped == name)
    }

    /// A shipped model by name, or a folder that training wrote.
    pub fn open(name_or_path: &str) -> Result<Self> {
        Self::open_from(Path::new(""), name_or_path)
    }

    /// As [`Self::open`], where a relative path starts at `folder`.
    pub fn open_from(folder: &Path, name: &str) -> Result<Self> {
        if let Some((_, manifest, weights)) = SHIPPED.iter().find(|(shipped, ..)| *shipped == name) {
            return Ok(Self {
                name: name.into(),
                manifest: Manifest::parse(name, manifest)?,
                weights: (*weights).into(),
            });
        }
        let folder = folder.join(name);
        let (manifest, weights) = (folder.join(MANIFEST), folder.join(WEIGHTS));
        if !manifest.exists() {
            let help = format!(
                "name `{}`, `{}`, or a folder with the {MANIFEST} that `eventlens train` wrote",
                Self::DEFAULT,
                Self::MULTILINGUAL
            );
            return Err(Mistake::new(folder.display(), "no such model").help(help).into());
        }
        Ok(Self {
            name: name.into(),
            manifest: Manifest::parse(&manifest.display().to_string(), &read_text(&manifest)?)?,
            weights: std::fs::read(&weights).map_err(Error::at(&weights))?.into(),
        })
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(Error::at(folder))?;
        write_whole(&folder.join(WEIGHTS), &self.weights)?;
        let manifest = toml::to_string(&self.manifest).map_err(Error::at(folder))?;
        write_whole(&folder.join(MANIFEST), manifest.as_bytes())
    }

    /// Differs between any two models whose layers compute different things.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        hasher.update(&self.weights);
        hasher.update(self.manifest.base.checksums().as_bytes());
        self.manifest.design.copied_layers().hash(&mut hasher);
        hasher.digest128()
    }
}

impl Manifest {
    pub fn scoring(&self, ontology: &str) -> Scoring {
        self.ontologies.get(ontology).copied().unwrap_or_else(|| self.general_scoring())
    }

    /// For each type. A built-in type keeps its scoring in an ontology that extends its own, and a type that is
    /// added there does not get it, since the model is less sure of that one.
    pub fn scorings(&self, ontology: &Ontology) -> Vec<Scoring> {
        // Every ontology that is made ready needs these, and frames add two, so they are parsed once.
        static TYPES: LazyLock<BTreeMap<&str, BTreeSet<String>>> = LazyLock::new(|| {
            let types = |name| Ontology::load(name).expect("it is built in").types.into_iter();
            Ontology::built_in_names().map(|name| (name, types(name).map(|it| it.name).collect())).collect()
        });
        let is_built_in = Ontology::built_in_names().any(|name| name == ontology.name);
        if let Some(&own) = self.ontologies.get(&ontology.name).filter(|_| !is_built_in) {
            return vec![own; ontology.types.len()];
        }
        let of_type = |event_type: &EventType| {
            let has_it = |name: &str| TYPES.get(name).is_some_and(|types| types.contains(&event_type.name));
            let known = self.ontologies.iter().rfind(|(name, _)| has_it(name));
            known.map_or(self.general_scoring(), |(_, &scoring)| scoring)
        };
        ontology.types.iter().map(of_type).collect()
    }

    fn general_scoring(&self) -> Scoring {
        Scoring { thresholds: self.thresholds, ..Scoring::default() }
    }

    fn parse(origin: &str, text: &str) -> Result<Self, Mistake> {
        parse_versioned(origin, text, "model", Model::FORMAT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_that_is_added_to_a_built_in_ontology_has_the_general_thresholds() {
        let thresholds = Thresholds { trigger: 0.9, ..Thresholds::default() };
        let ontologies = [("news".into(), Scoring { thresholds, ..Scoring::default() })].into();
        let manifest = Manifest { ontologies, ..Model::open(Model::DEFAULT).unwrap().manifest };
        for name in ["mine", "news"] {
            let text = "extends = 'news'\ntypes.recall.description = 'A product is withdrawn.'";
            let scorings = manifest.scorings(&Ontology::parse(name, text).unwrap());
            let [inherited, .., added] = &scorings[..] else { panic!("{scorings:?}") };
            assert_eq!([inherited.thresholds, added.thresholds], [thresholds, manifest.thresholds]);
        }
    }
}
