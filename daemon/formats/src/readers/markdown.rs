//! Markdown: the text stays as it is, and its prose is marked.

use eventlens_events::{ByteSpan, Prose};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{Input, ReadOptions};

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    .union(Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS);

pub fn mark_prose(input: &mut Input, _options: &ReadOptions) {
    let mut prose = Prose::default();
    let mut hidden_depth = 0;
    for (event, range) in Parser::new_ext(&input.text, EXTENSIONS).into_offset_iter() {
        let span = ByteSpan::new(range.start, range.end);
        match event {
            Event::Start(tag) if hidden_depth > 0 || is_hidden(&tag) => hidden_depth += 1,
            Event::End(_) if hidden_depth > 0 => hidden_depth -= 1,
            _ if hidden_depth > 0 => {}
            Event::Text(text) if *text == input.text[range] => prose.keep(span),
            Event::Text(text) => prose.replace(span, &text),
            Event::SoftBreak | Event::HardBreak => prose.separate("\n"),
            Event::Start(tag) if !is_inline(tag.to_end()) => prose.separate("\n\n"),
            Event::End(tag) if !is_inline(tag) => prose.separate("\n\n"),
            _ => {}
        }
    }
    input.source.prose = Some(prose);
}

fn is_hidden(tag: &Tag) -> bool {
    matches!(
        tag,
        Tag::CodeBlock(_)
            | Tag::MetadataBlock(_)
            | Tag::Image { .. }
            | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }
    )
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link)
}
