//! A card for each event under the cursor, and for each frame that rests on the words there.

use eventlens_formats::writers::printable;
use eventlens_plugin_api::{Event, Modality, Span};
use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind};

use crate::lsp::buffer::Buffer;
use crate::lsp::frames::Card;
use crate::lsp::text::Spanned;

pub fn hover(buffer: &Buffer, cursor: Span, is_markdown: bool) -> Option<Hover> {
    let mentions = buffer.mentions_at(cursor);
    let frames = buffer.frames.iter().filter_map(|it| Some((it, it.spans().find(|it| it.touches(cursor))?)));
    let frames = Vec::from_iter(frames);
    let mention =
        mentions.first().map(|(event, argument)| argument.map_or(event.trigger.span(), Spanned::span));
    let span = mention.or(frames.first().map(|&(_, span)| span))?;
    let mut events = Vec::<&Event>::new();
    for (event, _) in mentions {
        if !events.contains(&event) {
            events.push(event);
        }
    }
    let style = Style { is_markdown };
    let mut cards = Vec::from_iter(events.iter().map(|event| card(event, style)));
    cards.extend(frames.iter().map(|(frame, _)| frame_card(frame, style)));
    let (kind, rule) =
        if is_markdown { (MarkupKind::Markdown, "\n\n---\n\n") } else { (MarkupKind::PlainText, "\n\n") };
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value: cards.join(rule) }),
        range: Some(buffer.text.range(span)),
    })
}

fn card(event: &Event, style: Style) -> String {
    let certainty = if event.corrected { "corrected".into() } else { format!("{:.2}", event.score) };
    let date = event.date.as_ref().map(|date| format!(" · {date}")).unwrap_or_default();
    let modality = match event.modality {
        Some(Modality::Generic) => " · in general",
        Some(Modality::Other) => " · not said to have happened",
        Some(Modality::Actual) | None => "",
    };
    let mut card =
        format!("{} · {certainty}{date}{modality}\n", style.heading(&event.event_type, &event.trigger.text));
    for argument in &event.arguments {
        let name =
            argument.refers_to.as_ref().map(|it| format!(" ({})", style.quote(&it.text))).unwrap_or_default();
        card += &format!("{}{name} · {:.2}", style.item(&argument.role, &argument.text), argument.score);
    }
    card.trim_end().into()
}

fn frame_card(Card { subtype, words, score, roles, .. }: &Card, style: Style) -> String {
    let roles = String::from_iter(roles.iter().map(|line| style.item(line.role, &line.value)));
    format!("{} · {score:.2}\n{roles}", style.heading(&format!("frame {subtype}"), words)).trim_end().into()
}

#[derive(Clone, Copy)]
struct Style {
    is_markdown: bool,
}

impl Style {
    fn heading(self, name: &str, trigger: &str) -> String {
        let bold = if self.is_markdown { "**" } else { "" };
        format!("{bold}{}{bold} {}", self.name(name), self.quote(trigger))
    }

    fn item(self, role: &str, words: &str) -> String {
        format!("\n- {}: {}", self.name(role), self.quote(words))
    }

    /// Within a code span, no Markdown, HTML or address does anything.
    fn quote(self, text: &str) -> String {
        match printable(text) {
            text if self.is_markdown => format!("`{}`", text.replace('`', "'")),
            text => format!("“{text}”"),
        }
    }

    fn name(self, name: &str) -> String {
        if name.chars().all(|c| c.is_alphanumeric() || "._- ".contains(c)) {
            name.into()
        } else {
            self.quote(name)
        }
    }
}
