//! Document symbols: each event, with its arguments under it.

use eventlens_plugin_api::{Argument, Event, Span};
use tower_lsp_server::ls_types::*;

use crate::lsp::buffer::{Buffer, mentions};
use crate::lsp::labels;
use crate::lsp::text::Spanned;

pub fn outline(uri: &Uri, buffer: &Buffer, is_nested: bool) -> DocumentSymbolResponse {
    let events = buffer.events.iter();
    if is_nested {
        return DocumentSymbolResponse::Nested(events.map(|event| nested(buffer, event)).collect());
    }
    let location = |event: &Event| Location::new(uri.clone(), buffer.text.range(event.trigger.span()));
    DocumentSymbolResponse::Flat(events.map(|event| flat(event, location(event))).collect())
}

#[expect(deprecated, reason = "the field has to be given")]
pub fn flat(event: &Event, location: Location) -> SymbolInformation {
    let name = format!("{}: {}", labels::short(&event.trigger.text), labels::summary(event));
    SymbolInformation {
        name,
        kind: SymbolKind::EVENT,
        tags: None,
        deprecated: None,
        location,
        container_name: None,
    }
}

#[expect(deprecated, reason = "the field has to be given")]
fn nested(buffer: &Buffer, event: &Event) -> DocumentSymbol {
    let symbol = |name, text: &str, kind, span| DocumentSymbol {
        name,
        detail: Some(labels::short(text)),
        kind,
        tags: None,
        deprecated: None,
        range: buffer.text.range(span),
        selection_range: buffer.text.range(span),
        children: None,
    };
    let child = |it: &Argument| symbol(it.role.clone(), &it.text, SymbolKind::FIELD, it.span());
    let trigger = event.trigger.span();
    let whole =
        mentions(event).fold(trigger, |a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) });
    DocumentSymbol {
        range: buffer.text.range(whole),
        children: Some(event.arguments.iter().map(child).collect()),
        ..symbol(labels::type_label(event), &event.trigger.text, SymbolKind::EVENT, trigger)
    }
}
