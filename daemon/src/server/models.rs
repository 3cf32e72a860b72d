//! The models in memory. One is loaded when it is first needed, and again when its files change.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use eventlens_events::Ontology;
use eventlens_extractor::{Extractor, Key, Model, Precision, Schema, States, key_of, key_of_model};
use eventlens_plugin_api::{Code, Result};
use lru::LruCache;
use parking_lot::Mutex;

use crate::watch::stamp;

/// Past this many, those that no folder or buffer uses are let go.
const MOST_MODELS: usize = 2;
const SCHEMAS_OF_MODEL: NonZeroUsize = NonZeroUsize::new(32).unwrap();

/// Enough for what a few editors show, in at most 50 MB.
const PASSAGES_KEPT: NonZeroUsize = NonZeroUsize::new(64).unwrap();

/// A model, with the ontology that it answers in.
#[derive(Clone)]
pub struct Lens {
    slot: Arc<Slot>,
    pub ontology: Arc<Ontology>,
    pub key: Key,
}

/// Locked while its ontology is read, so that this is done once.
type SchemaSlot = Mutex<Option<Arc<Schema>>>;

/// A model, with the stamps that its folder's files had when it was read.
type Stamped = (Vec<i64>, Arc<Slot>);

struct Slot {
    model: Model,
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
    pub(super) states: Mutex<LruCache<Key, States>>,
}

impl Default for Models {
    fn default() -> Self {
        Self { slots: Mutex::default(), states: LruCache::new(PASSAGES_KEPT).into() }
    }
}

impl Models {
    /// Reads the model's files if they have changed, but does not load it.
    pub fn lens(&self, folder: &Path, name: &str, ontology: Ontology) -> Result<Lens> {
        let (mut place, mut stamps) = (PathBuf::from(name), Vec::new());
        if name != Model::DEFAULT {
            place = super::real_path(&folder.join(name));
            let files = place.read_dir().into_iter().flatten().flatten();
            stamps.extend(files.filter_map(|file| file.path().metadata().ok()).map(|file| stamp(&file)));
        }
        let known = self.slots.lock().get(&place).filter(|it| it.0 == stamps).map(|it| it.1.clone());
        let slot = known.map_or_else(|| self.read(folder, name, place, stamps), Ok)?;
        Ok(Lens { key: key_of((slot.key, &ontology)), ontology: ontology.into(), slot })
    }

    fn read(&self, folder: &Path, name: &str, place: PathBuf, stamps: Vec<i64>) -> Result<Arc<Slot>> {
        let model = Model::open_from(folder, name).map_err(|error| Code::MODEL.because(error))?;
        let (key, mut slots) = (key_of_model(&model), self.slots.lock());
        let same = slots.get(&place).filter(|(_, slot)| slot.key == key).map(|(_, slot)| slot.clone());
        let (extractor, loading, is_loading) = Default::default();
        let schemas = LruCache::new(SCHEMAS_OF_MODEL).into();
        let slot =
            same.unwrap_or_else(|| Slot { model, key, extractor, loading, schemas, is_loading }.into());
        slots.insert(place, (stamps, slot.clone()));
        if slots.len() > MOST_MODELS {
            slots.retain(|_, (_, slot)| Arc::strong_count(slot) > 1 || slot.model.name == Model::DEFAULT);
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
    pub fn model_name(&self) -> &str {
        &self.slot.model.name
    }

    pub fn is_loaded(&self) -> bool {
        self.slot.extractor.get().is_some()
    }

    /// The same model, with another ontology.
    pub fn asking(&self, ontology: Ontology) -> Self {
        Self { key: key_of((self.slot.key, &ontology)), ontology: ontology.into(), slot: self.slot.clone() }
    }

    /// Loads the model and has it read the ontology, unless that has been done.
    pub fn load(&self) -> Result<(Arc<Extractor>, Arc<Schema>)> {
        let (slot, failed) = (&*self.slot, |error| Code::MODEL.because(error));
        let loading = slot.loading.lock();
        let extractor = match slot.extractor.get() {
            Some(extractor) => extractor.clone(),
            None => {
                slot.is_loading.store(true, Ordering::Relaxed);
                let opened = Extractor::open(&slot.model, Precision::Int8);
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
        Ok((extractor, schema))
    }
}
