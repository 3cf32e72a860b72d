//! References and workspace symbols. They come from the index, but an open buffer wins over its file.

use std::path::Path;
use std::sync::Arc;

use eventlens_events::ontology::type_matches;
use eventlens_events::{ByteSpan, Document};
use eventlens_formats::readers::Kind;
use eventlens_plugin_api::{Argument, Event, Hit, Query, RoleFilter, Span};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{Location, Position, Range, SymbolInformation, Uri};

use super::outline;
use crate::lsp::buffer::Buffer;
use crate::lsp::session::Session;
use crate::lsp::text::Spanned;
use crate::lsp::{extensions, forward};

const MOST: usize = 500;
/// How far from a trigger its sentence is looked for.
const SENTENCE_REACH: usize = 500;

/// The events that have the argument under the cursor, or on a trigger, one of its participants.
pub async fn references(
    session: &Arc<Session>,
    uri: &Uri,
    cursor: Option<Range>,
    with_own: bool,
) -> Result<Option<Vec<Location>>> {
    let asked = session.read(uri, cursor, |buffer, cursor| {
        let &(event, argument) = buffer.mentions_at(cursor).first()?;
        let participants =
            event.arguments.iter().filter(|it| !["time", "place"].contains(&&*it.role.to_lowercase()));
        let arguments = argument.map_or_else(|| participants.collect(), |argument| vec![argument]);
        let names =
            Vec::from_iter(arguments.iter().map(|argument| without_article(name_of(argument)).to_owned()));
        Some((names, Location::new(uri.clone(), buffer.text.range(event.trigger.span()))))
    });
    let Some((names, own)) = asked.await? else { return Ok(None) };
    let query = |name: &String| Query {
        roles: vec![RoleFilter { role: None, text: name.clone() }],
        ..Query::default()
    };
    let folded_names = Vec::from_iter(names.iter().map(|name| folded(name)));
    let matches = |_: &Buffer, event: &Event| {
        texts_of(event).map(folded).any(|text| folded_names.iter().any(|name| text.contains(name)))
    };
    let found = search(session, names.iter().map(query).collect(), matches).await?;
    Ok(Some(found.into_iter().map(|(_, location)| location).filter(|it| with_own || *it != own).collect()))
}

/// The events of a type, and those with all of some words in their sentence or arguments.
pub async fn symbols(session: &Arc<Session>, text: &str) -> Result<Vec<SymbolInformation>> {
    let by_words = Query { words: text.into(), ..Query::default() };
    let by_type = (!text.is_empty()).then(|| Query { types: vec![text.into()], ..Query::default() });
    let words = Vec::from_iter(text.split_whitespace().map(folded));
    let matches = |buffer: &Buffer, event: &Event| {
        let arguments = String::from_iter(texts_of(event).map(folded));
        let has_all = |text: &str| words.iter().all(|word| arguments.contains(word) || text.contains(word));
        type_matches(text, &event.event_type) || has_all(&folded(&sentence(buffer, event)))
    };
    let found = search(session, [by_words].into_iter().chain(by_type).collect(), matches).await?;
    Ok(found.into_iter().map(|(event, location)| outline::flat(&event, location)).collect())
}

async fn search(
    session: &Arc<Session>,
    queries: Vec<Query>,
    matches: impl Fn(&Buffer, &Event) -> bool,
) -> Result<Vec<(Event, Location)>> {
    let (daemon, mut hits) = (session.daemon().await.map_err(forward::error)?, Vec::new());
    for query in queries {
        let is_guess = !query.types.is_empty();
        match daemon.request(Query { limit: Some(MOST), ..query }).await {
            Ok(page) => hits.extend(page.hits),
            // Most words are no type's name.
            Err(_) if is_guess => {}
            Err(error) => return Err(forward::error(error)),
        }
    }
    let (state, mut found) = (session.state(), Vec::new());
    for (uri, buffer) in &state.buffers {
        hits.retain(|hit| !buffer.stands_for(&hit.path, Some(&hit.id).filter(|id| **id != hit.path)));
        for event in buffer.events.iter().filter(|event| matches(buffer, event)).take(MOST) {
            found.push((event.clone(), Location::new(uri.clone(), buffer.text.range(event.trigger.span()))));
        }
    }
    let mut seen = std::collections::HashSet::new();
    for hit in hits.into_iter().filter(|hit| seen.insert((hit.path.clone(), hit.event.id.clone()))) {
        found.extend(
            location(&hit, state.abilities.opens_extracted_text).map(|location| (hit.event, location)),
        );
    }
    Ok(found)
}

fn location(hit: &Hit, opens_extracted_text: bool) -> Option<Location> {
    let (path, trigger) = (Path::new(&hit.path), &hit.event.trigger);
    let start = Position::new(hit.line.saturating_sub(1) as u32, hit.column.saturating_sub(1) as u32);
    let range =
        Range::new(start, Position::new(start.line, start.character + (trigger.end - trigger.start) as u32));
    let is_record = hit.id != hit.path;
    Some(match Kind::of_path(path) {
        _ if is_record => Location::new(Uri::from_file_path(path)?, Range::new(start, start)),
        None | Some(Kind::Text | Kind::Markdown) => Location::new(Uri::from_file_path(path)?, range),
        _ if opens_extracted_text => Location::new(extensions::extracted_text_uri(path)?, range),
        // The line is one of the extracted text, which this editor cannot show.
        _ => Location::new(Uri::from_file_path(path)?, Range::default()),
    })
}

fn sentence(buffer: &Buffer, event: &Event) -> String {
    let near = event.trigger.widened(SENTENCE_REACH);
    let before = buffer.text.slice(Span { end: event.trigger.start, ..near }).len();
    let document = Document::new(buffer.text.slice(near));
    let trigger = document
        .words_of_chars(document.chars_of_bytes(ByteSpan::new(0, event.trigger.text.len()).after(before)));
    trigger.map(|words| document.mention(document.sentence_of(words.start)).text).unwrap_or_default()
}

/// A pronoun goes by the name that it stands for.
fn name_of(argument: &Argument) -> &str {
    argument.refers_to.as_ref().map_or(&argument.text, |name| &name.text)
}

fn texts_of(event: &Event) -> impl Iterator<Item = &str> {
    event.arguments.iter().flat_map(|argument| [&argument.text, name_of(argument)])
}

fn without_article(name: &str) -> &str {
    match name.split_once(char::is_whitespace) {
        Some((first, rest)) if ["a", "an", "the"].contains(&&*first.to_lowercase()) => rest,
        _ => name,
    }
}

/// Words as the index compares them, each with a space on both sides.
fn folded(text: &str) -> String {
    format!(" {} ", crate::store::words(text).join(" "))
}
