//! A document's way through the model in the daemon: in turns, and with what the cache already knows.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use eventlens_events::{Document, Event, Frame, WordSpan};
use eventlens_extractor::{self as extractor, Extractor, Host, Key, Reading, Schema, States};
use eventlens_formats::readers::Input;
use eventlens_formats::{Extraction, Language, frames};
use eventlens_plugin_api::{Code, Error, Result};

use super::finalise::{self, Finding, finalise};
use super::scheduler::Ticket;
use super::units::{Ruler, UNITS};
use super::{Daemon, Interrupt, Lens, Priority};
use crate::store::{IndexedDocument, IndexedEvent, IndexedFrame};
use crate::watch::Settings;

/// How many passages go between two reports of progress.
const PASSAGES_A_STEP: usize = 16;

pub struct Work<'a> {
    daemon: &'a Daemon,
    extractor: Arc<Extractor>,
    schema: Arc<Schema>,
    ticket: Ticket<'a>,
    interrupt: &'a Interrupt,
    /// Only someone who is waiting is likely to come back to the same passages.
    keeps_states: bool,
}

/// A document's final events, with their ids.
pub struct Analysis {
    pub extraction: Extraction,
    pub ids: Vec<String>,
}

impl<'a> Work<'a> {
    pub fn new(
        daemon: &'a Daemon,
        lens: &Lens,
        language: Language,
        priority: Priority,
        interrupt: &'a Interrupt,
    ) -> Result<Self> {
        let (extractor, schema) = daemon.models.routed(lens, language)?.load(language)?;
        let (ticket, keeps_states) = (daemon.scheduler.ticket(priority), priority == Priority::Request);
        Ok(Self { daemon, extractor, schema, ticket, interrupt, keeps_states })
    }

    pub fn reading<'r>(&'r self, document: &'r Document) -> Result<Reading<'r>> {
        Ok(Reading::new(&self.extractor, document, &self.schema).map_err(failure)?.hosted_by(self))
    }

    /// How many times the cache has not been enough.
    pub fn passes(&self) -> u64 {
        self.ticket.passes()
    }

    /// All of a document's events and frames. `progress` is told how many words are done, and of how many.
    pub fn extract(
        &self,
        Input { source, text, triggers, .. }: Input,
        settings: &Settings,
        path: Option<&Path>,
        progress: impl Fn(usize, usize),
    ) -> Result<Analysis> {
        let document = source.document(text);
        let (mut reading, words) = (self.reading(&document)?, document.words().len());
        let mut events = Vec::new();
        match &triggers {
            Some(triggers) => events = reading.events_of(triggers).map_err(failure)?,
            None => {
                for step in steps(&reading, PASSAGES_A_STEP) {
                    events.extend(reading.events_among(step).map_err(failure)?);
                    progress(step.end, words);
                }
            }
        }
        let finding =
            Finding { settings, path, source: &source, reading: &reading, is_excerpt: false, part: None };
        let (ids, events) = finalise(finding, events)?;
        let frames = match triggers {
            Some(_) => Vec::new(),
            None => finalise::frames(&mut reading, &source, &events, settings, path)?,
        };
        Ok(Analysis { extraction: Extraction { source, document, events, frames }, ids })
    }
}

/// A document's words, in runs of a few passages.
pub fn steps(reading: &Reading, passages: usize) -> Vec<WordSpan> {
    let run = |passages: &[WordSpan]| WordSpan::new(passages[0].start, passages[passages.len() - 1].end);
    reading.text().passages().chunks(passages).map(run).collect()
}

pub fn failure(error: extractor::Error) -> Error {
    match error {
        extractor::Error::Cancelled => Code::CANCELLED,
        extractor::Error::UnknownType(_) | extractor::Error::NoSuchTrigger(_) => Code::INVALID_PARAMS,
        _ => Code::MODEL,
    }
    .because(error)
}

impl Host for Work<'_> {
    /// Not on rayon's pool: a request would wait there for threads that wait here for that request.
    fn run(
        &self,
        count: usize,
        pass: &(dyn Fn(usize) -> extractor::Result<()> + Sync),
    ) -> extractor::Result<()> {
        if self.interrupt.is_set() {
            return Err(extractor::Error::Cancelled);
        }
        let next = AtomicUsize::new(0);
        side_by_side(count.min(self.daemon.scheduler.lanes()), || {
            let mut indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            while let Some(index) = indices.next().filter(|&index| index < count) {
                let _turn = self.ticket.turn(self.interrupt).ok_or(extractor::Error::Cancelled)?;
                pass(index)?;
            }
            Ok(())
        })
    }

    fn recall(&self, key: Key) -> Option<String> {
        self.daemon.cache.get(key)
    }

    fn remember(&self, key: Key, result: &str) {
        self.daemon.cache.put(key, result);
    }

    fn recall_states(&self, key: Key) -> Option<States> {
        self.daemon.models.states.lock().get(&key).cloned()
    }

    fn remember_states(&self, key: Key, states: &States) {
        if self.keeps_states {
            self.daemon.models.states.lock().put(key, states.clone());
        }
    }
}

/// Runs `work` on this thread, and on as many more as make `threads`.
pub fn side_by_side<E: Send>(threads: usize, work: impl Fn() -> Result<(), E> + Sync) -> Result<(), E> {
    std::thread::scope(|scope| {
        let others = Vec::from_iter((1..threads).map(|_| scope.spawn(&work)));
        let own = work();
        let others =
            others.into_iter().map(|it| it.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
        others.fold(own, Result::and)
    })
}

impl From<Analysis> for IndexedDocument {
    fn from(Analysis { extraction, ids }: Analysis) -> Self {
        let (places, text) = (extraction.places(), extraction.document.text());
        let ruler = Ruler::new(text);
        let in_all_units = |char| UNITS.map(|unit| ruler.of_char(char, unit));
        let indexed = |((id, event), frame): ((String, &Event), _)| {
            let mentions =
                [&event.trigger].into_iter().chain(event.arguments.iter().flat_map(|it| it.mentions()));
            let starts = Vec::from_iter(mentions.map(|mention| in_all_units(mention.start)));
            let place = places.at(event.trigger.start);
            let line_start = in_all_units(event.trigger.start + 1 - place.column);
            let columns = std::array::from_fn(|unit| 1 + starts[0][unit] - line_start[unit]);
            let sentence = extraction.sentence_of(event);
            IndexedEvent { id, event: event.clone(), sentence, line: place.line, columns, starts, frame }
        };
        let events = ids.into_iter().zip(&extraction.events).zip(extraction.frames_of_events());
        let events = events.map(indexed).collect();
        let starts = |frame: &Frame| frames::mentions(frame).map(|it| in_all_units(it.start)).collect();
        let frames =
            extraction.frames.into_iter().map(|frame| IndexedFrame { starts: starts(&frame), frame });
        Self { events, frames: frames.collect(), text: text.into(), source: extraction.source }
    }
}

impl From<IndexedDocument> for Analysis {
    fn from(IndexedDocument { source, text, events, frames }: IndexedDocument) -> Self {
        let (ids, events) = events.into_iter().map(|it| (it.id, it.event)).unzip();
        let frames = frames.into_iter().map(|it| it.frame).collect();
        Self { extraction: Extraction::new(source, text, events, frames), ids }
    }
}
