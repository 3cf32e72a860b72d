//! A card for each event under the cursor.

use eventlens_formats::writers::printable;
use eventlens_plugin_api::{Event, Modality, Span};
use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind};

use crate::lsp::buffer::Buffer;
use crate::lsp::text::Spanned;

pub fn hover(buffer: &Buffer, cursor: Span, is_markdown: bool) -> Option<Hover> {
    let mentions = buffer.mentions_at(cursor);
    let &(event, argument) = mentions.first()?;
    let mut events = Vec::<&Event>::new();
    for (event, _) in mentions {
        if !events.contains(&event) {
            events.push(event);
        }
    }
    let cards = Vec::from_iter(events.iter().map(|event| card(event, is_markdown)));
    let (kind, rule) =
        if is_markdown { (MarkupKind::Markdown, "\n\n---\n\n") } else { (MarkupKind::PlainText, "\n\n") };
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value: cards.join(rule) }),
        range: Some(buffer.text.range(argument.map_or(event.trigger.span(), Spanned::span))),
    })
}

fn card(event: &Event, is_markdown: bool) -> String {
    // Within a code span, no Markdown, HTML or address does anything.
    let quote = |text: &str| match printable(text) {
        text if is_markdown => format!("`{}`", text.replace('`', "'")),
        text => format!("“{text}”"),
    };
    let name = |name: &str| match name.chars().all(|c| c.is_alphanumeric() || "._- ".contains(c)) {
        true => name.to_owned(),
        false => quote(name),
    };
    let bold = if is_markdown { "**" } else { "" };
    let certainty = if event.corrected { "corrected".into() } else { format!("{:.2}", event.score) };
    let modality = match event.modality {
        Some(Modality::Generic) => " · in general",
        Some(Modality::Other) => " · not said to have happened",
        Some(Modality::Actual) | None => "",
    };
    let mut card = format!(
        "{bold}{}{bold} {} · {certainty}{modality}\n",
        name(&event.event_type),
        quote(&event.trigger.text)
    );
    for argument in &event.arguments {
        card += &format!("\n- {}: {} · {:.2}", name(&argument.role), quote(&argument.text), argument.score);
    }
    card.trim_end().into()
}
