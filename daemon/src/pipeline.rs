//! Takes documents through the model, several at a time, and gives their results in order.

use std::sync::{Arc, mpsc};
use std::thread;

use eventlens_events::{Document, Event, Mistake, Ontology, WordSpan};
use eventlens_extractor::{Extractor, Model, Precision, Reading, Result, Schema};
use eventlens_formats::readers::Input;
use eventlens_formats::{Extraction, Source};

/// Past this much text in the works, the next document waits. Memory grows with a text's length, and
/// one long text keeps every core busy.
const MOST_BYTES_AT_ONCE: usize = 4 << 20;

/// Progress through a long document is told after this many passages.
const PASSAGES_A_STEP: usize = 16;

/// Is told how a run is getting on.
pub trait Watcher: Send + Sync {
    /// A further share of a document, from 0 to 1, has been through the model.
    fn advance(&self, source: &Source, document: &Document, share: f64);
}

/// A loaded model with the ontology that it answers in.
pub struct Pipeline {
    extractor: Extractor,
    schema: Schema,
    watcher: Option<Arc<dyn Watcher>>,
}

impl Pipeline {
    pub fn open(model: &Model, precision: Precision, ontology: Ontology) -> Result<Self> {
        let extractor = Extractor::open(model, precision)?;
        Ok(Self { schema: extractor.prepare(ontology)?, extractor, watcher: None })
    }

    pub fn watched_by(self, watcher: Arc<dyn Watcher>) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// Finds a document's events, or only their arguments if it comes with triggers.
    pub fn extract(&self, input: Input) -> Result<Extraction, Mistake> {
        let Input { source, text, triggers, .. } = input;
        let document = source.document(text);
        let events = match &triggers {
            Some(triggers) => {
                self.advance(&source, &document, 1.0);
                self.extractor.answer(&document, &self.schema, triggers)
            }
            None => self.find_events(&source, &document),
        };
        let events = events.map_err(|error| source.mistake(error))?;
        Ok(Extraction { source, document, events, frames: Vec::new() })
    }

    fn find_events(&self, source: &Source, document: &Document) -> Result<Vec<Event>> {
        let mut reading = Reading::new(&self.extractor, document, &self.schema)?;
        let steps = reading.text().passages().chunks(PASSAGES_A_STEP);
        let mut events = Vec::new();
        for words in Vec::from_iter(steps.map(|step| WordSpan::new(step[0].start, step[step.len() - 1].end)))
        {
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

fn finished<T>(thread: thread::JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
