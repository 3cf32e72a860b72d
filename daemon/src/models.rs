//! The models in memory, and which of them reads a document. One is loaded when it is first needed,
//! and again when its files change.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use eventlens_events::{Document, Ontology};
use eventlens_extractor::{Extractor, Key, Model, Precision, Reading, Schema, States, key_of, key_of_model};
use eventlens_formats::Language;
use eventlens_plugin_api::{Code, Result};
use lru::LruCache;
use parking_lot::Mutex;

use crate::server::real_path;
use crate::watch::stamp;

/// Past this many, those that no folder or buffer uses are let go.
const MOST_MODELS: usize = 3;
const SCHEMAS_OF_MODEL: NonZeroUsize = NonZeroUsize::new(32).unwrap();

/// Enough for what a few editors show, in at most 50 MB.
const PASSAGES_KEPT: NonZeroUsize = NonZeroUsize::new(64).unwrap();

/// A model, with the ontology that it answers in.
#[derive(Clone)]
pub struct Lens {
    slot: Arc<Slot>,
    pub ontology: Arc<Ontology>,
    key: Key,
    /// Whether the user chose the model, which then gets documents in every language.
    is_named: bool,
}

/// Locked while its ontology is read, so that this is done once.
type SchemaSlot = Mutex<Option<Arc<Schema>>>;

/// A model, with the stamps that its folder's files had when it was read.
type Stamped = (Vec<i64>, Arc<Slot>);

struct Slot {
    model: Model,
    precision: Precision,
    key: Key,
    extractor: OnceLock<Arc<Extractor>>,
    /// Held while the model loads.
    loading: Mutex<()>,
    schemas: Mutex<LruCache<Key, Arc<SchemaSlot>>>,
    is_loading: AtomicBool,
}

pub struct Models {
    /// By folder. A shipped model has its name here.
    slots: Mutex<HashMap<PathBuf, Stamped>>,
    pub states: Mutex<LruCache<Key, States>>,
    precision: Precision,
}

impl Models {
    pub fn new(precision: Precision) -> Self {
        Self { slots: Mutex::default(), states: LruCache::new(PASSAGES_KEPT).into(), precision }
    }

    /// Reads the model's files if they have changed, but does not load it.
    pub fn lens(&self, folder: &Path, named: Option<&str>, ontology: Ontology) -> Result<Lens> {
        let slot = self.slot(folder, named.unwrap_or(Model::DEFAULT))?;
        let is_named = named.is_some() && !is_corrected_default(&slot.model);
        Ok(Lens::new(slot, ontology.into(), is_named))
    }

    /// The lens that reads a language. Unless a model was named, Hindi and Bengali have their own.
    pub fn routed(&self, lens: &Lens, language: Language) -> Result<Lens> {
        if lens.takes(language) {
            return Ok(lens.clone());
        }
        Ok(Lens::new(self.slot(Path::new(""), Model::MULTILINGUAL)?, lens.ontology.clone(), true))
    }

    /// Of every model that a document may be routed to, and of the ontology.
    pub fn key(&self, lens: &Lens) -> Key {
        key_of(Language::ALL.map(|language| self.routed(lens, language).ok().map(|lens| lens.key)))
    }

    fn slot(&self, folder: &Path, name: &str) -> Result<Arc<Slot>> {
        let (mut place, mut stamps) = (PathBuf::from(name), Vec::new());
        if !Model::is_shipped(name) {
            place = real_path(&folder.join(name));
            let files = place.read_dir().into_iter().flatten().flatten();
            stamps.extend(files.filter_map(|file| file.path().metadata().ok()).map(|file| stamp(&file)));
        }
        let known = self.slots.lock().get(&place).filter(|it| it.0 == stamps).map(|it| it.1.clone());
        known.map_or_else(|| self.read(folder, name, place, stamps), Ok)
    }

    fn read(&self, folder: &Path, name: &str, place: PathBuf, stamps: Vec<i64>) -> Result<Arc<Slot>> {
        let model = Model::open_from(folder, name).map_err(|error| Code::MODEL.because(error))?;
        let (key, mut slots) = (key_of_model(&model), self.slots.lock());
        let same = slots.get(&place).filter(|(_, slot)| slot.key == key).map(|(_, slot)| slot.clone());
        let (extractor, loading, is_loading) = Default::default();
        let (schemas, precision) = (LruCache::new(SCHEMAS_OF_MODEL).into(), self.precision);
        let slot = same.unwrap_or_else(|| {
            Slot { model, precision, key, extractor, loading, schemas, is_loading }.into()
        });
        slots.insert(place, (stamps, slot.clone()));
        if slots.len() > MOST_MODELS {
            slots.retain(|_, (_, slot)| Arc::strong_count(slot) > 1 || Model::is_shipped(&slot.model.name));
        }
        Ok(slot)
    }

    /// The names of the models that are loaded, and of one that is loading.
    pub fn names(&self) -> (Vec<String>, Option<String>) {
        let slots = self.slots.lock();
        let named = |is_so: fn(&Slot) -> bool| {
            slots
                .iter()
                .filter(move |(_, (_, slot))| is_so(slot))
                .map(|(place, _)| place.display().to_string())
        };
        let mut loaded = Vec::from_iter(named(|slot| slot.extractor.get().is_some()));
        loaded.sort();
        (loaded, named(|slot| slot.is_loading.load(Ordering::Relaxed)).next())
    }
}

impl Lens {
    fn new(slot: Arc<Slot>, ontology: Arc<Ontology>, is_named: bool) -> Self {
        Self { key: key_of((slot.key, &ontology)), slot, ontology, is_named }
    }

    /// Whether documents in a language stay with this model.
    pub fn takes(&self, language: Language) -> bool {
        self.is_named || language == Language::English
    }

    pub fn model_name(&self) -> &str {
        &self.slot.model.name
    }

    pub fn is_loaded(&self) -> bool {
        self.slot.extractor.get().is_some()
    }

    /// The same model, with another ontology.
    pub fn asking(&self, ontology: Ontology) -> Self {
        Self::new(self.slot.clone(), ontology.into(), self.is_named)
    }

    /// Loads the model and has it read the ontology, unless that has been done. A model that cannot read
    /// the language refuses it.
    pub fn load(&self, language: Language) -> Result<(Arc<Extractor>, Arc<Schema>)> {
        let (slot, failed) = (&*self.slot, |error| Code::MODEL.because(error));
        let loading = slot.loading.lock();
        let extractor = match slot.extractor.get() {
            Some(extractor) => extractor.clone(),
            None => {
                slot.is_loading.store(true, Ordering::Relaxed);
                let opened = Extractor::open(&slot.model, slot.precision);
                slot.is_loading.store(false, Ordering::Relaxed);
                let opened = opened.map_err(failed)?;
                slot.extractor.get_or_init(|| opened.into()).clone()
            }
        };
        drop(loading);
        let schema = slot.schemas.lock().get_or_insert(self.key, Arc::default).clone();
        let schema = match &mut *schema.lock() {
            Some(schema) => schema.clone(),
            none => none.insert(extractor.prepare((*self.ontology).clone()).map_err(failed)?.into()).clone(),
        };
        if !reads(&extractor, &schema, language).map_err(failed)? {
            return Err(Code::UNREADABLE.because(format!(
                "the text is in {language:?}, and the vocabulary of the model {} lacks its script\n\
                 help: name no model, with `--model` or in eventlens.toml, and `{}` reads it",
                slot.model.name,
                Model::MULTILINGUAL
            )));
        }
        Ok((extractor, schema))
    }
}

/// Training on corrections names its model for the whole folder, but Hindi and Bengali still need their own.
fn is_corrected_default(model: &Model) -> bool {
    Path::new(&model.name).parent().is_some_and(|folder| folder.ends_with(Model::CORRECTED))
        && Model::open(Model::DEFAULT).is_ok_and(|default| default.manifest.base == model.manifest.base)
}

/// A vocabulary without a script spells its common words out byte by byte, or gives them all one piece.
fn reads(extractor: &Extractor, schema: &Schema, language: Language) -> eventlens_extractor::Result<bool> {
    const MOST_PIECES_A_WORD: usize = 3;
    let common = Document::new(match language {
        Language::English => return Ok(true),
        Language::Hindi => "पुलिस सरकार लोगों शहर दिन पानी लेकिन कारण",
        Language::Bengali => "পুলিশ সরকার মানুষ শহর দিন থেকে কিন্তু কারণ",
    });
    let (pieces, words) =
        (Reading::new(extractor, &common, schema)?.text().passage(0).pieces, common.words().len());
    Ok(pieces.len() <= MOST_PIECES_A_WORD * words && HashSet::<_>::from_iter(pieces).len() >= words)
}
