//! Texts that are being edited. Messages change a buffer's draft at once, and a task follows behind.

mod analysis;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eventlens_events::ByteSpan;
use eventlens_formats::readers::{Input, Kind, Markup, read_buffer};
use eventlens_plugin_api::wire::LONGEST_MESSAGE;
use eventlens_plugin_api::{
    ChangeBuffer, CloseBuffer, Code, Done, Edit, FocusBuffer, OpenBuffer, Result, Unit,
};
use tokio::runtime::Handle;
use tokio::sync::watch;

use super::connection::{Call, Connection};
use super::units::Ruler;
use super::work::Analysis;
use super::{Daemon, Interrupt};
use crate::watch::{Choices, Settings};

const MOST_ON_CONNECTION: usize = 1000;

pub struct Buffer {
    uri: String,
    path: Option<PathBuf>,
    /// Which document of that file, if it holds several.
    id: Option<String>,
    markup: Markup,
    choices: Choices,
    draft: watch::Sender<Draft>,
}

#[derive(Clone)]
struct Draft {
    version: i32,
    text: Arc<String>,
    unit: Unit,
    /// What is on screen.
    focus: Option<ByteSpan>,
    /// What the last edit put in.
    edited: Option<ByteSpan>,
    /// Set when the work on this draft is overtaken.
    interrupt: Interrupt,
    /// The whole result, with the recipe that it was made by.
    outcome: Option<(Option<i64>, Result<Arc<Analysis>>)>,
    is_closed: bool,
}

pub fn open(call: &Call, request: OpenBuffer) -> Result<Done> {
    let OpenBuffer { uri, path, id, markdown, version, text, focus, ontology, model } = request;
    let path = path.map(|path| call.daemon.locate(&path)).transpose()?;
    let is_markdown = markdown.unwrap_or(path.as_deref().and_then(Kind::of_path) == Some(Kind::Markdown));
    let focus = focus.map(|focus| Ruler::new(&text).bytes_near(focus, call.unit));
    let (edited, interrupt, outcome, is_closed) = Default::default();
    let draft =
        Draft { version, text: text.into(), unit: call.unit, focus, edited, interrupt, outcome, is_closed };
    let buffer = Arc::new(Buffer {
        uri: uri.clone(),
        path,
        id,
        markup: if is_markdown { Markup::Markdown } else { Markup::Plain },
        choices: Choices { ontology, model },
        draft: watch::Sender::new(draft),
    });
    let mut buffers = call.connection.buffers.lock();
    buffers.remove(&uri).inspect(|replaced| replaced.close());
    if buffers.len() >= MOST_ON_CONNECTION {
        return Err(Code::BUSY.because(format!("a connection may have {MOST_ON_CONNECTION} buffers open")));
    }
    buffers.insert(uri, buffer.clone());
    tokio::spawn(analysis::follow(buffer, call.connection.clone()));
    Ok(Done {})
}

pub fn change(call: &Call, ChangeBuffer { uri, version, edits, focus }: ChangeBuffer) -> Result<Done> {
    let buffer = opened(call, &uri)?;
    let mut next = buffer.draft.borrow().clone();
    if version <= next.version {
        let cause = format!("version {version} is not higher than the buffer's, which is {}", next.version);
        return Err(Code::INVALID_PARAMS.because(cause));
    }
    (next.version, next.unit, next.outcome) = (version, call.unit, None);
    edits.into_iter().try_for_each(|edit| next.apply(edit))?;
    next.focus = focus.map(|focus| Ruler::new(&next.text).bytes_near(focus, call.unit)).or(next.focus);
    buffer.overtake(|draft| *draft = next);
    Ok(Done {})
}

pub fn focus(call: &Call, FocusBuffer { uri, focus }: FocusBuffer) -> Result<Done> {
    let buffer = opened(call, &uri)?;
    let Draft { text, focus: old, outcome, .. } = buffer.draft.borrow().clone();
    let focus = Some(Ruler::new(&text).bytes_near(focus, call.unit));
    match outcome.is_some() || focus == old {
        true => buffer.draft.send_modify(|draft| draft.focus = focus),
        false => buffer.overtake(|draft| draft.focus = focus),
    }
    Ok(Done {})
}

pub fn close(call: &Call, CloseBuffer { uri }: CloseBuffer) -> Result<Done> {
    opened(call, &uri)?.close();
    call.connection.buffers.lock().remove(&uri);
    Ok(Done {})
}

fn opened(call: &Call, uri: &str) -> Result<Arc<Buffer>> {
    let buffer = call.connection.buffers.lock().get(uri).cloned();
    buffer.ok_or_else(|| Code::NOT_FOUND.because(format!("this connection has no buffer {uri:?}")))
}

impl Connection {
    /// The buffer with this URI or path. `id` asks for one record of a collection, and not for its raw file.
    pub(super) fn buffer(&self, name: &str, id: Option<&str>) -> Option<Arc<Buffer>> {
        let (path, buffers) = (self.daemon.locate(name).ok(), self.buffers.lock());
        // A file's only document has its path for an id.
        let id = id.filter(|&id| id != name && self.daemon.locate(id).ok().is_none_or(|it| Some(it) != path));
        let named = buffers.get(name).filter(|it| id.is_none() || it.id.as_deref() == id);
        let at_path =
            || buffers.values().find(|it| path.is_some() && it.path == path && it.id.as_deref() == id);
        named.or_else(at_path).cloned()
    }
}

impl Buffer {
    pub fn settings(&self, daemon: &Daemon) -> Result<Settings> {
        Settings::for_file(daemon, self.path.as_deref(), &self.choices)
    }

    /// Blocks until the version of this moment has all of its events, by these settings.
    pub fn analysis(&self, settings: &Settings, interrupt: &Interrupt) -> Result<(i32, Arc<Analysis>)> {
        self.renew_unless(Some(self.recipe(settings)));
        let mut drafts = self.draft.subscribe();
        let version = drafts.borrow().version;
        let is_settled =
            |draft: &Draft| draft.version != version || draft.is_closed || draft.outcome.is_some();
        let outcome = Handle::current().block_on(async {
            tokio::select! {
                draft = drafts.wait_for(is_settled) => draft.ok().filter(|it| it.version == version)?.outcome.clone(),
                () = interrupt.wait() => None,
            }
        });
        let changed =
            || Code::CHANGED.because("the buffer was changed or closed before its events were ready");
        Ok((version, outcome.ok_or_else(changed)?.1?))
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The version of this moment, and its text.
    pub fn input(&self, settings: &Settings) -> Result<(i32, Input)> {
        let draft = self.draft.borrow().clone();
        Ok((draft.version, self.read(&draft, settings)?))
    }

    fn read(&self, draft: &Draft, settings: &Settings) -> Result<Input> {
        let name = self.path.as_ref().map_or(self.uri.clone(), |path| path.display().to_string());
        let input = read_buffer(&name, String::clone(&draft.text), self.markup, &settings.reading);
        let mut input = input.map_err(|mistake| Code::UNREADABLE.because(mistake))?;
        input.source.id = self.id.clone().unwrap_or(name);
        Ok(input)
    }

    pub fn close(&self) {
        self.overtake(|draft| draft.is_closed = true);
    }

    fn recipe(&self, settings: &Settings) -> i64 {
        settings.recipe(self.path.as_deref().unwrap_or(Path::new("")))
    }

    /// Starts again if the events were made by another recipe, or if a model that failed may work now.
    fn renew_unless(&self, recipe: Option<i64>) {
        self.draft.send_if_modified(|draft| {
            let is_stale = |(made_by, outcome): &mut (_, Result<_>)| {
                *made_by != recipe || outcome.as_ref().is_err_and(|error| error.code == Code::MODEL)
            };
            draft.outcome.take_if(is_stale).is_some()
        });
    }

    /// Changes the draft, and drops the work on it as it was.
    fn overtake(&self, change: impl FnOnce(&mut Draft)) {
        self.draft.send_modify(|draft| {
            draft.interrupt.set();
            change(draft);
            draft.interrupt = Interrupt::default();
        });
    }
}

impl Draft {
    fn apply(&mut self, Edit { span, text }: Edit) -> Result<()> {
        let (old, new) = match span {
            Some(span) => (Ruler::new(&self.text).bytes(span, self.unit)?, &text[..]),
            None => difference(&self.text, &text),
        };
        if self.text.len() - old.len() + new.len() > LONGEST_MESSAGE {
            return Err(Code::TOO_LARGE.because(format!("a buffer may hold {} MiB", LONGEST_MESSAGE >> 20)));
        }
        Arc::make_mut(&mut self.text).replace_range(old.range(), new);
        let moved =
            |byte: usize| if byte >= old.end { byte - old.len() + new.len() } else { byte.min(old.start) };
        self.focus = self.focus.map(|focus| ByteSpan::new(moved(focus.start), moved(focus.end)));
        self.edited = Some(ByteSpan::new(0, new.len()).after(old.start));
        Ok(())
    }
}

/// The one edit that turns `old` into `new`.
fn difference<'a>(old: &str, new: &'a str) -> (ByteSpan, &'a str) {
    let start = new.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
    let same_end =
        old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(|(a, b)| a == b).count();
    let end = new.ceil_char_boundary(new.len() - same_end);
    (ByteSpan::new(start, old.len() - (new.len() - end)), &new[start..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_text_is_narrowed_to_what_changed() {
        assert_eq!(difference("a 😀 b", "a 😁 b"), (ByteSpan::new(2, 6), "😁"));
        assert_eq!(difference("é", "©"), (ByteSpan::new(0, 2), "©"));
        assert_eq!(difference("aaa", "aa"), (ByteSpan::new(2, 3), ""));
    }
}
