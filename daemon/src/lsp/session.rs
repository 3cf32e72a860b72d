//! The state of one editor's connection.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use eventlens_plugin_api::{self as api, Span};
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;
use tokio::time::timeout;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{
    DidChangeTextDocumentParams, MessageType, Range, TextDocumentContentChangeEvent, TextDocumentItem, Uri,
};

use super::buffer::Buffer;
use super::extensions;
use super::link::Link;
use super::settings::{Abilities, Settings};
use super::text::Text;

/// How long a request waits for the daemon's first word on a text, which may need the model loaded.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// How much longer it waits for its own stretch, before it makes do with what is known.
const GRACE: Duration = Duration::from_secs(1);
/// A longer range is not a screen. Some editors ask for the whole text.
const LARGEST_SCREEN: usize = 50_000;

pub struct Session {
    pub editor: tower_lsp_server::Client,
    state: Mutex<State>,
    changes: watch::Sender<()>,
}

#[derive(Default)]
pub struct State {
    pub abilities: Abilities,
    pub settings: Settings,
    pub folders: Vec<PathBuf>,
    pub buffers: HashMap<Uri, Buffer>,
    pub link: Link,
    /// Whether the editor has called the daemon's API, and the buffers that it opened that way.
    pub uses_api: bool,
    pub foreign_buffers: HashSet<String>,
    /// Whether the editor is to ask again for tokens and hints.
    pub needs_refresh: bool,
    /// Whether it is to ask again for code lenses.
    pub needs_lenses: bool,
    pub is_shut_down: bool,
    revisions: i32,
}

impl Session {
    pub fn new(editor: tower_lsp_server::Client) -> Self {
        Self { editor, state: Mutex::default(), changes: watch::Sender::new(()) }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Changes the state, and wakes all that wait on it.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut self.state());
        self.changes.send_replace(());
        outcome
    }

    pub async fn until<T>(&self, mut condition: impl FnMut(&mut State) -> Option<T>) -> T {
        let mut changes = self.changes.subscribe();
        loop {
            if let Some(outcome) = condition(&mut self.state()) {
                return outcome;
            }
            changes.changed().await.ok();
        }
    }

    pub async fn warn(&self, message: String) {
        self.editor.show_message(MessageType::WARNING, message).await;
    }

    pub fn open(self: &Arc<Self>, item: TextDocumentItem) {
        self.change(|state| {
            state.revisions += 1;
            let mut buffer =
                Buffer::new(Text::new(&item.text, state.abilities.unit), item.version, state.revisions);
            (buffer.path, buffer.id) = extensions::document_of(&item.uri, state.folders.first());
            buffer.is_markdown = item.language_id.contains("markdown") || item.language_id == "gfm";
            state.buffers.insert(item.uri, buffer);
        });
        self.flush();
    }

    pub fn edit(self: &Arc<Self>, params: DidChangeTextDocumentParams) {
        let (revision, debounce) = self.change(|state| {
            state.revisions += 1;
            if let Some(buffer) = state.buffers.get_mut(&params.text_document.uri) {
                params.content_changes.into_iter().for_each(|change| buffer.edit(change));
                (buffer.version, buffer.revision) = (params.text_document.version, state.revisions);
                // What was waiting to be published would now carry a version that it is not for.
                (buffer.is_answered, buffer.is_complete, buffer.is_published) = (false, false, true);
            }
            (state.revisions, state.settings.debounce())
        });
        let session = Arc::clone(self);
        tokio::spawn(async move {
            tokio::time::sleep(debounce).await;
            if session.state().revisions == revision {
                session.flush();
            }
        });
    }

    /// Makes an edit of nothing at a correction. The daemon then sends that place first, and
    /// requests wait for it.
    pub fn revisit(self: &Arc<Self>, correction: &api::Correction) {
        self.change(|state| {
            let is_its = |it: &&mut Buffer| it.stands_for(&correction.path, correction.document.as_ref());
            let buffer = state.buffers.values_mut().find(is_its)?;
            let place = buffer.text.position(correction.trigger.as_ref()?.start);
            state.revisions += 1;
            buffer.revision = state.revisions;
            let (range, text) = (Some(Range::new(place, place)), String::new());
            buffer.edit(TextDocumentContentChangeEvent { range, range_length: None, text });
            Some(())
        });
        self.flush();
    }

    pub fn close(&self, uri: &Uri) {
        self.change(|state| {
            state.buffers.remove(uri);
            state.link.tell(api::CloseBuffer { uri: uri.to_string() });
        });
    }

    /// Takes ranges for what is on screen, so that their events come first.
    pub fn show(&self, uri: &Uri, ranges: &[Range]) {
        self.change(|state| {
            let buffer = state.buffers.get_mut(uri)?;
            let spans = Vec::from_iter(ranges.iter().map(|&range| buffer.text.span(range)));
            let focus = *spans.first()?;
            if state.abilities.draws_annotations {
                buffer.is_published &= !buffer.is_answered;
            } else if focus.end - focus.start > LARGEST_SCREEN {
                return None;
            }
            buffer.visible = spans;
            if buffer.unsent.as_ref()?.is_empty() {
                state.link.tell(api::FocusBuffer { uri: uri.to_string(), focus });
            }
            Some(())
        });
    }

    /// Answers from a buffer once its events in a range, or all of them, are fresh. `None` if it is
    /// not open.
    pub async fn read<T>(
        &self,
        uri: &Uri,
        range: Option<Range>,
        answer: impl FnOnce(&Buffer, Span) -> Option<T>,
    ) -> Result<Option<T>> {
        self.read_within(GRACE, uri, range, answer).await
    }

    /// Answers from a buffer once it has its frames.
    pub async fn read_frames<T>(&self, uri: &Uri, answer: impl FnOnce(&Buffer) -> T) -> Result<Option<T>> {
        let Some(version) = self.state().buffers.get(uri).map(|it| it.version) else { return Ok(None) };
        let is_over = |state: &mut State| {
            state.buffers.get(uri).is_none_or(|it| it.version != version || it.has_frames).then_some(())
        };
        timeout(PATIENCE, self.until(is_over)).await.ok();
        self.answer_from(uri, version, answer).map(Some)
    }

    pub async fn read_within<T>(
        &self,
        grace: Duration,
        uri: &Uri,
        range: Option<Range>,
        answer: impl FnOnce(&Buffer, Span) -> Option<T>,
    ) -> Result<Option<T>> {
        let asked =
            |buffer: &Buffer| (buffer.version, range.map_or(buffer.text.whole(), |it| buffer.text.span(it)));
        let Some((version, span)) = self.state().buffers.get(uri).map(asked) else { return Ok(None) };
        for (limit, needs_its_own) in [(PATIENCE, false), (grace, true)] {
            let is_over = |state: &mut State| {
                let is_ready = |it: &Buffer| it.is_fresh(span) || it.is_answered && !needs_its_own;
                state.buffers.get(uri).is_none_or(|it| it.version != version || is_ready(it)).then_some(())
            };
            timeout(limit, self.until(is_over)).await.ok();
        }
        self.answer_from(uri, version, |buffer| answer(buffer, span))
    }

    fn answer_from<T>(&self, uri: &Uri, version: i32, answer: impl FnOnce(&Buffer) -> T) -> Result<T> {
        let state = self.state();
        state
            .buffers
            .get(uri)
            .filter(|it| it.version == version)
            .map(answer)
            .ok_or_else(Error::content_modified)
    }
}
