//! A model, loaded and ready.

use std::path::Path;
use std::sync::OnceLock;

use eventlens_events::{Document, Event, Ontology, WordSpan};
use eventlens_network::files::{Manifest, Model, cache};
use eventlens_network::input::Vocabulary;

use crate::{Device, Key, Precision, Reading, Result, Runtime, Schema, export, key_of, key_of_model};

/// Share one between threads: its work spreads over rayon's pool.
pub struct Extractor {
    pub(crate) runtime: Runtime,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) manifest: Manifest,
    pub(crate) key: Key,
    /// The built-in ontologies that frames use, once they are needed.
    disasters: OnceLock<Schema>,
    news: OnceLock<Schema>,
}

impl Extractor {
    /// The first time, this downloads the model's base and ONNX Runtime, and exports the model.
    /// On a [`Device`] other than the processor, it runs in floats whatever `precision` says.
    pub fn open(model: &Model, precision: Precision) -> Result<Self> {
        Self::open_in(&cache::folder(), model, precision)
    }

    /// As [`Self::open`], with the export kept in `cache_folder`.
    pub fn open_in(cache_folder: &Path, model: &Model, precision: Precision) -> Result<Self> {
        let device = Device::chosen()?;
        let precision = device.precision(precision);
        let folder = export::ensure(model, precision, cache_folder)?;
        let tokenizer = folder.join(export::TOKENIZER);
        let (runtime, vocabulary) =
            rayon::join(|| Runtime::open(folder, device), || Vocabulary::read(&tokenizer));
        let manifest = model.manifest.clone();
        let key = key_of((key_of_model(model), precision as u8));
        let (disasters, news) = Default::default();
        Ok(Self { runtime: runtime?, vocabulary: vocabulary?, manifest, key, disasters, news })
    }

    /// Gets an ontology ready for this model. Keep the result for all documents.
    pub fn prepare(&self, ontology: Ontology) -> Result<Schema> {
        Schema::new(self, ontology)
    }

    pub(crate) fn disasters(&self) -> Result<&Schema> {
        self.built_in(&self.disasters, eventlens_frames::ONTOLOGY)
    }

    pub(crate) fn news(&self) -> Result<&Schema> {
        self.built_in(&self.news, "news")
    }

    fn built_in<'s>(&self, kept: &'s OnceLock<Schema>, name: &str) -> Result<&'s Schema> {
        if let Some(known) = kept.get() {
            return Ok(known);
        }
        let schema = self.prepare(Ontology::load(name).expect("it is built in"))?;
        Ok(kept.get_or_init(|| schema))
    }

    /// Every event in a document, in the order of their triggers.
    pub fn extract(&self, document: &Document, schema: &Schema) -> Result<Vec<Event>> {
        Reading::new(self, document, schema)?.events_among(WordSpan::new(0, document.words().len()))
    }

    /// The raw scores of the exported graphs, for checking an export.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }
}
