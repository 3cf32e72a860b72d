//! An open document, and its events and frames at their places in the newest text.

use std::path::{Path, PathBuf};

use eventlens_plugin_api::{Argument, BufferEvents, BufferFrames, Edit, Error, Event, Span};
use tower_lsp_server::ls_types::TextDocumentContentChangeEvent;

use super::frames::Card;
use super::text::{Spanned, Text};
use crate::server::real_path;

/// A request this near an edit waits for the model, since the events there may change.
const REACH: usize = 600;

pub struct Buffer {
    /// The file that it stands for, which need not exist.
    pub path: Option<PathBuf>,
    /// Which document, in a file that holds several.
    pub id: Option<String>,
    pub is_markdown: bool,
    pub text: Text,
    /// The editor's.
    pub version: i32,
    /// The version that the daemon knows this text by. None is used twice, as an editor's may be.
    pub revision: i32,
    /// `None` until the daemon has the buffer.
    pub unsent: Option<Vec<Edit>>,
    /// In the order of their triggers.
    pub events: Vec<Event>,
    pub frames: Vec<Card>,
    /// Whether those are this revision's own.
    pub has_frames: bool,
    /// Where the events are missing, or have only been moved along with the text.
    pub stale: Vec<Span>,
    /// Whether the daemon has said anything about this revision, and whether it has said all.
    pub is_answered: bool,
    pub is_complete: bool,
    pub is_published: bool,
    pub error: Option<Error>,
    /// What is on screen.
    pub visible: Vec<Span>,
}

impl Buffer {
    pub fn new(text: Text, version: i32, revision: i32) -> Self {
        Self {
            path: None,
            id: None,
            is_markdown: false,
            stale: vec![text.whole()],
            text,
            version,
            revision,
            unsent: None,
            events: Vec::new(),
            frames: Vec::new(),
            has_frames: false,
            is_answered: false,
            is_complete: false,
            is_published: true,
            error: None,
            visible: Vec::new(),
        }
    }

    pub fn edit(&mut self, change: TextDocumentContentChangeEvent) {
        let old = change.range.map_or(self.text.whole(), |range| self.text.span(range));
        let new = Span { start: old.start, end: old.start + self.text.replace(old, &change.text) };
        let moved =
            |offset: usize| if offset >= old.end { offset - old.end + new.end } else { offset.min(new.end) };
        // A mention is kept only if its own words are untouched.
        let keep = |start: &mut usize, end: &mut usize| {
            let is_untouched = *end <= old.start || *start >= old.end;
            if *start >= old.end {
                (*start, *end) = (moved(*start), moved(*end));
            }
            is_untouched
        };
        self.events.retain_mut(|Event { trigger, arguments, .. }| {
            arguments.retain_mut(|argument| {
                argument.refers_to.take_if(|name| !keep(&mut name.start, &mut name.end));
                keep(&mut argument.start, &mut argument.end)
            });
            keep(&mut trigger.start, &mut trigger.end)
        });
        self.frames.retain_mut(|Card { trigger, roles, .. }| {
            roles.iter_mut().for_each(|line| line.evidence.retain_mut(|it| keep(&mut it.start, &mut it.end)));
            keep(&mut trigger.start, &mut trigger.end)
        });
        for span in self.stale.iter_mut().chain(&mut self.visible) {
            *span = Span {
                start: if span.start > old.start { moved(span.start) } else { span.start },
                end: moved(span.end),
            };
        }
        self.freshen(new.widened(REACH));
        self.stale.push(new.widened(REACH));
        (self.is_answered, self.is_complete, self.has_frames) = (false, false, false);
        if let Some(unsent) = &mut self.unsent {
            unsent.push(Edit { span: Some(old), text: change.text });
        }
    }

    /// Takes the daemon's events, unless they are for an older text.
    pub fn receive(&mut self, BufferEvents { version, part, events, error, .. }: BufferEvents) {
        if version != self.revision {
            return;
        }
        let Span { start, end } = part.unwrap_or(Span { start: 0, end: usize::MAX });
        let index = |offset| self.events.partition_point(|event| event.trigger.start < offset);
        self.events.splice(index(start)..index(end), events);
        self.freshen(Span { start, end });
        self.is_complete |= part.is_none();
        self.has_frames = error.is_some();
        self.frames.retain(|_| error.is_none());
        (self.is_answered, self.is_published, self.error) = (true, false, error);
    }

    /// Tells whether they differ from those that are shown.
    pub fn receive_frames(&mut self, BufferFrames { version, frames, .. }: BufferFrames) -> bool {
        if version != self.revision {
            return false;
        }
        let frames = Vec::from_iter(frames.iter().filter_map(Card::new));
        let is_news = frames != self.frames;
        (self.frames, self.has_frames) = (frames, true);
        self.is_published &= !is_news;
        is_news
    }

    pub fn fail(&mut self, error: Error) {
        let (uri, version) = (String::new(), self.revision);
        self.receive(BufferEvents { uri, version, part: None, events: Vec::new(), error: Some(error) });
    }

    /// The daemon may spell a path otherwise than the editor does.
    pub fn stands_for(&self, path: &str, id: Option<&String>) -> bool {
        let (path, Some(own)) = (Path::new(path), &self.path) else { return false };
        self.id.as_ref() == id && own.file_name() == path.file_name() && real_path(own) == real_path(path)
    }

    pub fn is_fresh(&self, span: Span) -> bool {
        !self.stale.iter().any(|stale| stale.touches(span))
    }

    /// The events whose trigger, or one of whose arguments, touches a span.
    pub fn events_in(&self, span: Span) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(move |event| mentions(event).any(|mention| mention.touches(span)))
    }

    /// What a cursor is on: each event's trigger (`None`) or argument. Triggers come first.
    pub fn mentions_at(&self, cursor: Span) -> Vec<(&Event, Option<&Argument>)> {
        let mut found = Vec::new();
        for event in self.events_in(cursor) {
            found.extend(event.trigger.touches(cursor).then_some((event, None)));
            found.extend(event.arguments.iter().filter(|it| it.touches(cursor)).map(|it| (event, Some(it))));
        }
        found.sort_by_key(|(_, argument)| argument.map(|argument| argument.end - argument.start));
        found
    }

    fn freshen(&mut self, fresh: Span) {
        let rest = |stale: &Span| {
            [
                Span { end: stale.end.min(fresh.start), ..*stale },
                Span { start: stale.start.max(fresh.end), ..*stale },
            ]
        };
        self.stale = self.stale.iter().flat_map(rest).filter(|span| span.start < span.end).collect();
    }
}

/// The trigger, then the arguments.
pub fn mentions(event: &Event) -> impl Iterator<Item = Span> {
    [event.trigger.span()].into_iter().chain(event.arguments.iter().map(Spanned::span))
}
