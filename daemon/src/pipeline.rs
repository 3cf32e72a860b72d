//! Takes documents through the model, several at a time, and gives their results in order.

use std::path::Path;
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;

use eventlens_coreference::{link_mentions, name_pronouns};
use eventlens_events::{Document, Event, Frame, GivenTrigger, Mistake, Ontology};
use eventlens_extractor::{Aggregator, Extractor, Grounded, Precision, Reading, Result, Schema};
use eventlens_facts::date_events;
use eventlens_formats::readers::Input;
use eventlens_formats::{Extraction, Language, Source};
use eventlens_plugin_api::{self as api, Code};

use crate::models::{Lens, Models};
use crate::server::steps;

/// Past this much text in the works, the next document waits. Memory grows with a text's length, and
/// one long text keeps every core busy.
const MOST_BYTES_AT_ONCE: usize = 4 << 20;

/// Progress through a long document is told after this many passages.
const PASSAGES_A_STEP: usize = 16;

/// Is told how a run is getting on.
pub trait Watcher: Send + Sync {
    /// A further share of a document, from 0 to 1, has been through the model.
    fn advance(&self, source: &Source, document: &Document, share: f64);

    /// Runs the loading of a model, which may show a download of its own.
    fn aside(&self, load: &dyn Fn() -> api::Result<Loaded>) -> api::Result<Loaded>;
}

/// The models that read each language, with the ontology that they answer in.
pub struct Pipeline {
    models: Arc<Models>,
    lens: Lens,
    /// By language. Each model is tried once, when a document first needs it.
    loaded: [OnceLock<api::Result<Loaded>>; Language::ALL.len()],
    aggregator: Option<Arc<dyn Aggregator>>,
    watcher: Option<Arc<dyn Watcher>>,
}

pub type Loaded = (Arc<Extractor>, Arc<Schema>);

impl Pipeline {
    /// Loads the model that is named, or else the one for English.
    pub fn open(model: Option<&str>, precision: Precision, ontology: Ontology) -> api::Result<Self> {
        let models = Arc::new(Models::new(precision));
        let pipeline = Self::new(models.lens(Path::new(""), model, ontology)?, models);
        pipeline.load(Language::English)?;
        Ok(pipeline)
    }

    pub(crate) fn new(lens: Lens, models: Arc<Models>) -> Self {
        Self { models, lens, loaded: Default::default(), aggregator: Some(Arc::new(Grounded)), watcher: None }
    }

    /// With no aggregator, frames are not looked for.
    pub fn aggregating(self, aggregator: Option<Arc<dyn Aggregator>>) -> Self {
        Self { aggregator, ..self }
    }

    pub fn watched_by(self, watcher: Arc<dyn Watcher>) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// Why the named or English model could not be loaded, once a document has needed it.
    pub fn fault(&self) -> Option<&api::Error> {
        let own = Language::ALL.into_iter().zip(&self.loaded).filter(|&(it, _)| self.lens.takes(it));
        own.filter_map(|(_, loaded)| loaded.get()?.as_ref().err()).find(|error| error.code == Code::MODEL)
    }

    /// Finds a document's events and frames, or only arguments if it comes with triggers.
    pub fn extract(&self, input: Input) -> Result<Extraction, Mistake> {
        let Input { source, text, triggers, .. } = input;
        let document = source.document(text);
        let (extractor, schema) =
            self.load(source.language).map_err(|error| source.mistake(error.message))?;
        let found =
            Reading::new(&extractor, &document, &schema).and_then(|it| self.find(it, &source, triggers));
        let (mut events, frames) = found.map_err(|error| source.mistake(error))?;
        complete_events(&mut events, &document, &source);
        Ok(Extraction { source, document, events, frames })
    }

    pub(crate) fn load(&self, language: Language) -> api::Result<Loaded> {
        let load = || {
            let lens = self.models.routed(&self.lens, language)?;
            if let Some(watcher) = self.watcher.as_ref().filter(|_| !lens.is_loaded()) {
                return watcher.aside(&|| lens.load(language));
            }
            lens.load(language)
        };
        self.loaded[language as usize].get_or_init(load).clone()
    }

    fn find(
        &self,
        mut reading: Reading,
        source: &Source,
        given: Option<Vec<GivenTrigger>>,
    ) -> Result<(Vec<Event>, Vec<Frame>)> {
        if let Some(triggers) = given {
            self.advance(source, reading.document(), 1.0);
            return Ok((reading.events_of(&triggers)?, Vec::new()));
        }
        let events = self.find_events(source, &mut reading)?;
        let frames = self.aggregator.as_ref().map(|aggregator| reading.frames(source.date, &**aggregator));
        Ok((events, frames.transpose()?.unwrap_or_default()))
    }

    fn find_events(&self, source: &Source, reading: &mut Reading) -> Result<Vec<Event>> {
        let (document, mut events) = (reading.document(), Vec::new());
        for words in steps(reading, PASSAGES_A_STEP) {
            events.extend(reading.events_among(words)?);
            self.advance(source, document, words.len() as f64 / document.words().len() as f64);
        }
        Ok(events)
    }

    fn advance(&self, source: &Source, document: &Document, share: f64) {
        self.watcher.iter().for_each(|watcher| watcher.advance(source, document, share));
    }

    /// Results in the order of `inputs`. Only a few inputs are read ahead, and no result waits for a
    /// later input, so this works as a filter on an endless stream.
    pub fn extract_all<I>(
        self: &Arc<Self>,
        inputs: I,
    ) -> impl Iterator<Item = Result<Extraction, Mistake>> + use<I>
    where
        I: Iterator<Item = Result<Input, Mistake>> + Send + 'static,
    {
        // Not rayon's own threads: one that waits there takes up other work, and a short document
        // could then be held back by a long one.
        let (sender, started) = mpsc::sync_channel(rayon::current_num_threads());
        let (release, released) = mpsc::channel();
        let pipeline = Arc::clone(self);
        let mut feeder = Some(thread::spawn(move || {
            let mut in_works = 0;
            for (index, input) in inputs.enumerate() {
                let bytes = input.as_ref().map_or(0, |input| input.text.len());
                let pipeline = Arc::clone(&pipeline);
                sender.send((bytes, thread::spawn(move || pipeline.extract(input?)))).ok()?;
                in_works = in_works + bytes - released.try_iter().sum::<usize>();
                // The first document has every core, since someone may be waiting to see a result.
                while in_works > if index == 0 { 0 } else { MOST_BYTES_AT_ONCE } {
                    in_works -= released.recv().ok()?;
                }
            }
            Some(())
        }));
        std::iter::from_fn(move || match started.recv() {
            Ok((bytes, worker)) => Some(finished(worker)).inspect(|_| _ = release.send(bytes)),
            Err(_) => feeder.take().map(finished).and(None),
        })
    }
}

/// Adds what rules make of a whole document's events: their days, their pronouns' names and their incidents.
pub fn complete_events(events: &mut [Event], document: &Document, source: &Source) {
    date_events(events, document, source.date);
    name_pronouns(events, document);
    link_mentions(events, document);
}

fn finished<T>(thread: thread::JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
