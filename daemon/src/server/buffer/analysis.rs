//! Finds a draft's events in the order in which its user wants them: the edited sentences, the screen,
//! and then the whole, with its frames last. The first two read only an excerpt, so they cost the same in
//! a text of any length.

use std::sync::Arc;
use std::time::Duration;

use eventlens_events::{ByteSpan, Document, Event, Frame, Prose, WordSpan};
use eventlens_extractor::Reading;
use eventlens_formats::{Extraction, Source};
use eventlens_plugin_api::{BufferEvents, BufferFrames, Code, Error, Result};
use tokio::runtime::Handle;
use tokio::task::{JoinHandle, spawn_blocking};

use super::{Buffer, Draft};
use crate::server::connection::Connection;
use crate::server::finalise::{self, Finding, finalise};
use crate::server::units::Ruler;
use crate::server::work::{Analysis, failure, steps};
use crate::server::{Priority, Work};
use crate::watch::Settings;

/// How many bytes on each side of a part are read with it. That takes in its windows, their passages,
/// and the text that decides where those are cut.
const MARGIN: usize = 6 << 10;

/// How far from an edit events usually change.
const REACH: usize = 2 << 10;

/// The most bytes in a part. A text that is no longer than this is short.
const LONGEST_PART: usize = 16 << 10;

/// How far a part grows to take in the rest of a sentence.
const LONGEST_SENTENCE: usize = 80;

/// How long typing must pause before a long text is gone through whole.
const PAUSE: Duration = Duration::from_millis(500);

const PASSAGES_A_STEP: usize = 4;

/// Keeps a buffer's events up with its draft and its settings, until it is closed.
pub async fn follow(buffer: Arc<Buffer>, connection: Arc<Connection>) {
    let (mut drafts, mut refreshes) = (buffer.draft.subscribe(), connection.daemon.refreshed.subscribe());
    let (mut is_first, mut overtaken) = (true, None);
    loop {
        let draft = drafts.borrow_and_update().clone();
        let (buffer, connection) = (buffer.clone(), connection.clone());
        if draft.is_closed {
            return;
        } else if draft.outcome.is_none() {
            let may_pause = !std::mem::take(&mut is_first);
            let interrupt = draft.interrupt.clone();
            let mut running = spawn_blocking(move || analyse(&buffer, &connection, &draft, may_pause));
            // Splitting a long text cannot be interrupted, and the next edit must not wait for it. One such
            // analysis is left to end by itself.
            tokio::select! {
                _ = &mut running => {}
                () = interrupt.wait() => match overtaken.as_ref().is_none_or(JoinHandle::is_finished) {
                    true => overtaken = Some(running),
                    false => _ = running.await,
                },
            }
            continue;
        }
        drop(draft);
        tokio::select! {
            _ = drafts.changed() => {}
            _ = refreshes.changed() => {
                let recipe = move |buffer: &Buffer| buffer.settings(&connection.daemon).ok().map(|it| buffer.recipe(&it));
                spawn_blocking(move || buffer.renew_unless(recipe(&buffer))).await.ok();
            }
        }
    }
}

fn analyse(buffer: &Buffer, connection: &Connection, draft: &Draft, may_pause: bool) {
    let settings = buffer.settings(&connection.daemon);
    let (recipe, ruler) = (settings.as_ref().ok().map(|it| buffer.recipe(it)), Ruler::new(&draft.text));
    let client = Client { buffer, connection, draft, ruler };
    let outcome = settings.and_then(|settings| {
        let all = std::panic::AssertUnwindSafe(|| client.all(&settings, may_pause));
        std::panic::catch_unwind(all)
            .unwrap_or_else(|_| Err(Code::INTERNAL.because("eventlens failed on this text")))
    });
    let sent = match &outcome {
        Ok(Analysis { extraction, .. }) => client.send_frames(&extraction.frames),
        Err(error) => client.send(None, &[], &[], Some(error.clone())),
    };
    buffer.draft.send_if_modified(|current| {
        let is_current = !draft.interrupt.is_set();
        if is_current {
            current.outcome = Some((recipe, sent.and(outcome).map(Arc::new)));
        }
        is_current
    });
}

/// Who is waiting for one draft's events.
struct Client<'a> {
    buffer: &'a Buffer,
    connection: &'a Connection,
    draft: &'a Draft,
    ruler: Ruler<'a>,
}

impl Client<'_> {
    fn all(&self, settings: &Settings, may_pause: bool) -> Result<Analysis> {
        let (Self { buffer, draft, .. }, length) = (self, self.draft.text.len());
        let input = buffer.read(draft, settings)?;
        let language = input.source.language;
        let start = |priority| {
            Work::new(&self.connection.daemon, &settings.lens, language, priority, &draft.interrupt)
        };
        let mut work = start(Priority::Request)?;
        let is_long = length > LONGEST_PART;
        let reach = draft.edited.filter(|_| is_long).map(|edited| widened(edited, REACH, length));
        let mut sent = ByteSpan::default();
        for wanted in [draft.edited, draft.focus, reach].into_iter().flatten() {
            if (sent.is_empty() || !sent.covers(wanted)) && (is_long || wanted.len() < length / 2) {
                let ends = [wanted.start, wanted.end.min(wanted.start + LONGEST_PART)];
                let [start, end] = ends.map(|byte| draft.text.floor_char_boundary(byte));
                sent = ByteSpan::new(start, end);
                self.part(&work, settings, &input.source, sent)?;
            }
        }
        if is_long {
            work = start(Priority::Soon)?;
            let pause = if may_pause { PAUSE } else { Duration::ZERO };
            Handle::current()
                .block_on(async { tokio::time::timeout(pause, draft.interrupt.wait()).await.ok() });
            draft.interrupt.check()?;
        }
        let (document, source) = (input.source.document(input.text), input.source);
        let mut reading = work.reading(&document)?;
        let events = match is_long {
            true => self.in_steps(&work, settings, &source, &mut reading)?,
            false => reading.events_among(WordSpan::new(0, document.words().len())).map_err(failure)?,
        };
        let (ids, events) = finalise(self.finding(settings, &source, &reading, None), events)?;
        self.send(None, &ids, &events, None)?;
        let frames = finalise::frames(&mut reading, &source, &events, settings, buffer.path.as_deref())?;
        Ok(Analysis { extraction: Extraction { source, document, events, frames }, ids })
    }

    /// Sends the events of the sentences that a stretch touches.
    fn part(&self, work: &Work, settings: &Settings, source: &Source, wanted: ByteSpan) -> Result<()> {
        let (text, mut plain) = (&*self.draft.text, Prose::default());
        plain.keep(ByteSpan::new(0, text.len()));
        let document = Document::with_prose(
            text,
            &source.prose.as_ref().unwrap_or(&plain).within(excerpt(text, wanted)),
        );
        let all = document.words();
        // A word that only borders on an edit may have been changed by it.
        let (first, end) = (
            all.partition_point(|it| it.end < wanted.start),
            all.partition_point(|it| it.start <= wanted.end),
        );
        let (first, last) = (first.min(end.saturating_sub(1)), end.saturating_sub(1));
        if end == 0 {
            return Ok(());
        }
        let words = WordSpan::new(
            document.sentence_of(first).start.max(first.saturating_sub(LONGEST_SENTENCE)),
            document.sentence_of(last).end.min(last + LONGEST_SENTENCE),
        );
        let part =
            ByteSpan::new(all[words.start].start.min(wanted.start), all[words.end - 1].end.max(wanted.end));
        let mut reading = work.reading(&document)?;
        let events = reading.events_among(words).map_err(failure)?;
        self.send_part(
            Finding { is_excerpt: true, ..self.finding(settings, source, &reading, Some(part)) },
            events,
        )
    }

    /// Goes outwards from the focus, and sends each step that the cache did not have.
    fn in_steps(
        &self,
        work: &Work,
        settings: &Settings,
        source: &Source,
        reading: &mut Reading,
    ) -> Result<Vec<Event>> {
        let all = reading.document().words();
        let bytes = |words: WordSpan| ByteSpan::new(all[words.start].start, all[words.end - 1].end);
        let middle = self.draft.focus.or(self.draft.edited).map_or(0, |it| it.start.midpoint(it.end));
        let mut steps = steps(reading, PASSAGES_A_STEP);
        steps.sort_by_key(|&step| middle.abs_diff(middle.clamp(bytes(step).start, bytes(step).end)));
        let mut events = Vec::new();
        for step in steps {
            let passes = work.passes();
            let found = reading.events_among(step).map_err(failure)?;
            if work.passes() > passes {
                self.send_part(self.finding(settings, source, reading, Some(bytes(step))), found.clone())?;
            }
            events.extend(found);
        }
        events.sort_by_key(|event| event.trigger.start);
        Ok(events)
    }

    fn finding<'f, 'r>(
        &'f self,
        settings: &'f Settings,
        source: &'f Source,
        reading: &'f Reading<'r>,
        part: Option<ByteSpan>,
    ) -> Finding<'f, 'r> {
        Finding { settings, path: self.buffer.path.as_deref(), source, reading, is_excerpt: false, part }
    }

    fn send_part(&self, finding: Finding, events: Vec<Event>) -> Result<()> {
        let part = finding.part;
        let (ids, events) = finalise(finding, events)?;
        self.send(part, &ids, &events, None)
    }

    fn send(
        &self,
        part: Option<ByteSpan>,
        ids: &[String],
        events: &[Event],
        error: Option<Error>,
    ) -> Result<()> {
        let Draft { version, unit, ref interrupt, .. } = *self.draft;
        interrupt.check()?;
        let (part, events) =
            (part.map(|it| self.ruler.span(it, unit)), self.ruler.events(ids.iter().zip(events), unit));
        self.connection.notify(&BufferEvents { uri: self.buffer.uri.clone(), version, part, events, error })
    }

    fn send_frames(&self, frames: &[Frame]) -> Result<()> {
        let Draft { version, unit, ref interrupt, .. } = *self.draft;
        interrupt.check()?;
        let frames = self.ruler.frames(frames, unit);
        self.connection.notify(&BufferFrames { uri: self.buffer.uri.clone(), version, frames })
    }
}

fn widened(span: ByteSpan, by: usize, length: usize) -> ByteSpan {
    ByteSpan::new(span.start.saturating_sub(by), length.min(span.end + by))
}

/// A stretch with its margins. It starts on a line of its own if one starts near.
fn excerpt(text: &str, wanted: ByteSpan) -> ByteSpan {
    let ByteSpan { start, end } = widened(wanted, MARGIN, text.len());
    let (start, end) = (text.floor_char_boundary(start), text.floor_char_boundary(end));
    let earliest = text.floor_char_boundary(start.saturating_sub(MARGIN));
    ByteSpan::new(text[earliest..start].rfind('\n').map_or(earliest, |line| earliest + line + 1), end)
}
