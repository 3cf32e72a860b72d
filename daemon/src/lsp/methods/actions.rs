//! Code actions: the corrections that fit the cursor or the selection, the likeliest first.

use std::sync::Arc;

use eventlens_plugin_api::{self as api, Action, Correct, Event, EventType, Request, Span};
use serde_json::json;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::commands::command;
use crate::lsp::buffer::Buffer;
use crate::lsp::forward;
use crate::lsp::labels::short;
use crate::lsp::link::Link;
use crate::lsp::session::Session;
use crate::lsp::text::Spanned;

/// Each has its own kind, so that a key can be bound to it.
const KINDS: [&str; 7] = [ACCEPT, REJECT, TYPE, TRIGGER, ROLE, REMOVE, UNDO];
const ACCEPT: &str = "quickfix.eventlens.accept";
const REJECT: &str = "quickfix.eventlens.reject";
const TYPE: &str = "quickfix.eventlens.type";
const TRIGGER: &str = "quickfix.eventlens.trigger";
const ROLE: &str = "quickfix.eventlens.role";
const REMOVE: &str = "quickfix.eventlens.remove";
const UNDO: &str = "quickfix.eventlens.undo";

/// A selection is offered as an argument to this many events, within this distance.
const NEAREST: usize = 3;
const REACH: usize = 1000;
/// A longer selection is no trigger or argument.
const LONGEST_SELECTION: usize = 400;

pub fn options() -> CodeActionOptions {
    CodeActionOptions {
        code_action_kinds: Some(KINDS.map(CodeActionKind::new).into()),
        ..CodeActionOptions::default()
    }
}

pub async fn actions(session: &Arc<Session>, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
    let (uri, range, context) = (&params.text_document.uri, Some(params.range), &params.context);
    let is_wanted = |kind: &str| {
        let is_below =
            |wanted: &CodeActionKind| format!("{kind}.").starts_with(&format!("{}.", wanted.as_str()));
        context.only.as_ref().is_none_or(|wanted| wanted.iter().any(is_below))
    };
    if !KINDS.into_iter().any(is_wanted) {
        return Ok(None);
    }
    let is_invoked = context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    // An editor asks unbidden at every move of the cursor. That is no reason to start a daemon, or
    // to put a light bulb on every word.
    let is_up = matches!(session.state().link, Link::Up(_));
    let is_worth_asking = |buffer: &Buffer, span: Span| {
        let is_on_something = span.end > span.start || buffer.events_in(span).next().is_some();
        (buffer.error.is_none() && (is_invoked || is_up && is_on_something)).then_some(buffer.version)
    };
    let Some(version) = session.read(uri, range, is_worth_asking).await? else { return Ok(None) };
    let (daemon, path) = (session.daemon().await.map_err(forward::error)?, uri.to_string());
    let ontologies = daemon.request(api::ListOntologies { path: Some(path.clone()) });
    let corrections =
        daemon.request(api::ListCorrections { path, id: None }).await.map_err(forward::error)?.corrections;
    let types = Vec::from_iter(
        ontologies.await.map_err(forward::error)?.ontologies.into_iter().flat_map(|it| it.types),
    );
    let picks = session.state().abilities.picks;
    let list = |buffer: &Buffer, span: Span| {
        let mut menu = Menu { uri, buffer, types: &types, picks, commands: Vec::new() };
        menu.fill(span, &corrections);
        menu.commands.retain(|(kind, _)| is_wanted(kind));
        (buffer.version == version).then(|| menu.commands.into_iter().map(action).collect())
    };
    session.read(uri, range, list).await
}

fn action((kind, command): (&'static str, Command)) -> CodeActionOrCommand {
    let (title, kind) = (command.title.clone(), Some(CodeActionKind::new(kind)));
    CodeAction { title, kind, command: Some(command), ..CodeAction::default() }.into()
}

struct Menu<'a> {
    uri: &'a Uri,
    buffer: &'a Buffer,
    types: &'a [EventType],
    picks: bool,
    commands: Vec<(&'static str, Command)>,
}

/// One of many like corrections.
struct Choice {
    label: String,
    description: String,
    request: Correct,
}

impl Menu<'_> {
    fn fill(&mut self, span: Span, corrections: &[api::Correction]) {
        // In some editors the cursor is a selection of one character.
        let is_cursor =
            self.buffer.text.slice(Span { end: span.end.min(span.start + 8), ..span }).chars().count() <= 1;
        let selection = if is_cursor { self.buffer.text.word_at(span.start) } else { Some(span) };
        let Some(selection) = selection.filter(|it| it.end - it.start <= LONGEST_SELECTION) else { return };
        let mut under = self.buffer.mentions_at(selection);
        under.retain(|(event, argument)| {
            argument.map_or(event.trigger.span(), Spanned::span).overlaps(selection)
        });
        let triggered = under.iter().find(|(_, argument)| argument.is_none()).map(|&(event, _)| event);

        if let Some(event) = triggered {
            self.judge(event);
        }
        for (event, argument) in under.iter().filter_map(|&(event, argument)| Some((event, argument?))) {
            let title = format!(
                "Remove “{}” as {} of “{}”",
                short(&argument.text),
                argument.role,
                short(&event.trigger.text)
            );
            let (role, argument) = (Some(argument.role.clone()), Some(argument.span()));
            self.add(
                REMOVE,
                title,
                Correct { role, argument, ..self.request(Action::RemoveArgument, event.trigger.span()) },
            );
        }
        for correction in corrections.iter().rev() {
            let is_here = |trigger: &api::Mention| {
                trigger.overlaps(selection) || under.iter().any(|(event, _)| event.trigger == *trigger)
            };
            if correction.trigger.as_ref().is_some_and(is_here) {
                self.undo(correction);
            }
        }
        if let Some(event) = triggered {
            let others = self.types_for(Action::ChangeType, event.trigger.span(), Some(event));
            self.choose(TYPE, format!("Change the type of “{}” to", short(&event.trigger.text)), others);
        }
        let words = short(&self.buffer.text.slice(selection));
        self.choose(ROLE, format!("Mark “{words}” as the role"), self.roles_for(selection));
        if triggered.is_none_or(|event| !is_cursor && event.trigger.span() != selection) {
            self.choose(
                TRIGGER,
                format!("Mark “{words}” as a trigger of"),
                self.types_for(Action::MarkTrigger, selection, None),
            );
        }
    }

    fn judge(&mut self, event: &Event) {
        for (kind, verb, action) in [(ACCEPT, "Accept", Action::Accept), (REJECT, "Reject", Action::Reject)] {
            let title = format!("{verb} {} “{}”", event.event_type, short(&event.trigger.text));
            self.add(kind, title, self.request(action, event.trigger.span()));
        }
    }

    fn undo(&mut self, correction: &api::Correction) {
        let step = match correction.action {
            Action::Accept => "accepting",
            Action::Reject => "rejecting",
            Action::ChangeType => "changing the type of",
            Action::MarkTrigger => "marking",
            Action::MarkArgument => "marking an argument of",
            Action::RemoveArgument => "removing an argument of",
        };
        let request =
            api::Undo { path: self.uri.to_string(), id: None, correction: Some(correction.id.clone()) };
        self.add(UNDO, format!("Undo {step} “{}”", short(&correction.words)), request);
    }

    fn types_for(&self, action: Action, trigger: Span, but: Option<&Event>) -> Vec<Choice> {
        let others = self.types.iter().filter(|it| but.is_none_or(|event| event.event_type != it.name));
        let choice = |it: &EventType| Choice {
            label: it.name.clone(),
            description: it.description.clone(),
            request: Correct { event_type: Some(it.name.clone()), ..self.request(action, trigger) },
        };
        others.map(choice).collect()
    }

    fn roles_for(&self, selection: Span) -> Vec<Choice> {
        let near = self.buffer.events.iter().filter(|event| event.trigger.touches(selection.widened(REACH)));
        let mut near = Vec::from_iter(near.filter(|event| !event.trigger.overlaps(selection)));
        near.sort_by_key(|event| event.trigger.start.abs_diff(selection.start));
        let mut choices = Vec::new();
        for event in near.into_iter().take(NEAREST) {
            for role in self.types.iter().filter(|it| it.name == event.event_type).flat_map(|it| &it.roles) {
                let request = self.request(Action::MarkArgument, event.trigger.span());
                choices.push(Choice {
                    label: format!("{} of “{}”", role.name, short(&event.trigger.text)),
                    description: role.question.clone(),
                    request: Correct { role: Some(role.name.clone()), argument: Some(selection), ..request },
                });
            }
        }
        choices
    }

    fn request(&self, action: Action, trigger: Span) -> Correct {
        let (path, version) = (self.uri.to_string(), Some(self.buffer.version));
        Correct { path, version, action, trigger: Some(trigger), ..Correct::default() }
    }

    fn add(&mut self, kind: &'static str, title: String, request: impl Request) {
        self.commands.push((kind, command(title, request)));
    }

    /// One entry that opens a list, where the editor has one. Otherwise an entry for each choice.
    fn choose(&mut self, kind: &'static str, title: String, choices: Vec<Choice>) {
        if !self.picks {
            choices
                .into_iter()
                .for_each(|choice| self.add(kind, format!("{title} {}", choice.label), choice.request));
        } else if !choices.is_empty() {
            let item = |Choice { label, description, request }| json!({ "description": description, "command": command(label, request) });
            let list = json!({ "title": title, "items": Vec::from_iter(choices.into_iter().map(item)) });
            self.commands
                .push((kind, Command::new(format!("{title}…"), "eventlens.pick".into(), Some(vec![list]))));
        }
    }
}
