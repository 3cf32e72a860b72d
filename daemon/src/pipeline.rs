//! Takes documents through the model, several at a time, and gives their results in order.

use std::sync::{Arc, mpsc};
use std::thread;

use eventlens_events::{Mistake, Ontology};
use eventlens_extractor::{Extractor, Model, Precision, Result, Schema};
use eventlens_formats::Extraction;
use eventlens_formats::readers::Input;

/// A loaded model with the ontology that it answers in.
pub struct Pipeline {
    extractor: Extractor,
    schema: Schema,
}

impl Pipeline {
    pub fn open(model: &Model, precision: Precision, ontology: Ontology) -> Result<Self> {
        let extractor = Extractor::open(model, precision)?;
        Ok(Self { schema: extractor.prepare(ontology)?, extractor })
    }

    /// Finds a document's events, or only their arguments if it comes with triggers.
    pub fn extract(&self, input: Input) -> Result<Extraction, Mistake> {
        let Input { source, text, triggers, .. } = input;
        let document = source.document(text);
        let events = match &triggers {
            Some(triggers) => self.extractor.answer(&document, &self.schema, triggers),
            None => self.extractor.extract(&document, &self.schema),
        };
        let events = events.map_err(|error| source.mistake(error))?;
        Ok(Extraction { source, document, events })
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
        let pipeline = Arc::clone(self);
        let mut feeder = Some(thread::spawn(move || {
            for input in inputs {
                let pipeline = Arc::clone(&pipeline);
                if sender.send(thread::spawn(move || pipeline.extract(input?))).is_err() {
                    break;
                }
            }
        }));
        std::iter::from_fn(move || match started.recv() {
            Ok(worker) => Some(finished(worker)),
            Err(_) => feeder.take().map(finished).and(None),
        })
    }
}

fn finished<T>(thread: thread::JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
