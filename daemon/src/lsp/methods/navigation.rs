//! From a trigger to its arguments and back, however far apart they are.

use eventlens_plugin_api::Span;
use tower_lsp_server::ls_types::*;

use crate::lsp::buffer::{Buffer, mentions};
use crate::lsp::text::Spanned;

pub fn highlights(buffer: &Buffer, cursor: Span) -> Option<Vec<DocumentHighlight>> {
    let under = buffer.mentions_at(cursor);
    let is_on_trigger = under.first()?.1.is_none();
    let mut highlights = Vec::new();
    for (event, _) in under.iter().filter(|(_, argument)| argument.is_none() == is_on_trigger) {
        for (index, span) in mentions(event).enumerate() {
            let kind = if index == 0 { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ };
            let highlight = DocumentHighlight { range: buffer.text.range(span), kind: Some(kind) };
            if !highlights.contains(&highlight) {
                highlights.push(highlight);
            }
        }
    }
    Some(highlights)
}

pub fn definition(uri: &Uri, buffer: &Buffer, cursor: Span) -> Option<GotoDefinitionResponse> {
    let under = buffer.mentions_at(cursor);
    let mut targets = match under.first()? {
        (event, None) if !event.arguments.is_empty() => {
            Vec::from_iter(event.arguments.iter().map(Spanned::span))
        }
        _ => under.iter().map(|(event, _)| event.trigger.span()).collect(),
    };
    targets.sort_by_key(|span| (span.start, span.end));
    targets.dedup();
    Some(
        Vec::from_iter(targets.into_iter().map(|span| Location::new(uri.clone(), buffer.text.range(span))))
            .into(),
    )
}
