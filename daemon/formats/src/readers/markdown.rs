//! Markdown: the text stays as it is, and its prose is marked.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use eventlens_events::{ByteSpan, Prose};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::collection::columns::Field;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);

/// The parser's own option also hides prose that lies between two rules further down.
static FRONT_MATTER: LazyLock<Regex> = LazyLock::new(|| {
    let first_line = r#"\s*(?:#.*\s+)*["']?[\w -]+["']?\s*[:=]"#;
    let fenced = |open, close| format!(r"{open}[ \t]*[\r\n]{first_line}(?s:.*?)^(?:{close})[ \t]*$");
    let (yaml, toml) = (fenced("---", r"---|\.\.\."), fenced(r"\+\+\+", r"\+\+\+"));
    Regex::new(&format!(r"(?mR)\A[\s\u{{feff}}]*(?:{yaml}|{toml})")).expect("the pattern is valid")
});

/// What is not prose in a block of HTML.
static TAGS: LazyLock<Regex> = LazyLock::new(|| {
    let whole =
        ["script", "style", "pre", "code", "nav"].map(|name| format!(r"<{name}\b.*?(?:</{name}>|\z)"));
    Regex::new(&format!(r"(?is){}|<!--.*?(?:-->|\z)|<[/!?]?[a-z][^<>]*>", whole.join("|")))
        .expect("the pattern is valid")
});

static INLINE_TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)\A</?(?:a|abbr|b|cite|code|em|font|i|img|mark|q|small|span|strong|sub|sup|time|u)\b|\A<!--",
    )
    .expect("the pattern is valid")
});

/// The marks of headings and lists, where a no-break space follows as in text pasted from a page.
static MARK_BEFORE_NO_BREAK_SPACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(#{1,6}|[-*+>]|[0-9]+\.)\u{a0}").expect("the pattern is valid"));

static SIGN_OF_HTML: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)<(?:/(?:a|b|div|em|h[1-6]|i|li|span|strong|td)|/?p|br ?/?)>")
        .expect("the pattern is valid")
});

/// The prose of a text that has HTML left in it, as scraped articles do. `None` if it has none.
pub fn without_html(text: &str) -> Option<Prose> {
    let mut prose = SIGN_OF_HTML.is_match(text).then(Prose::default)?;
    mark_html(text, ByteSpan::new(0, text.len()), &mut prose);
    Some(prose)
}

/// The prose, and the date in the front matter as it is written.
pub fn read(text: &str) -> (Prose, Option<String>) {
    // Neither change moves a byte.
    let text = if text.contains('\n') { Cow::from(text) } else { text.replace('\r', "\n").into() };
    let text = &*MARK_BEFORE_NO_BREAK_SPACE.replace_all(&text, "$1  ");
    let front_matter = FRONT_MATTER.find(text).map_or("", |found| found.as_str());
    let fields: Vec<_> = front_matter.lines().filter_map(|line| line.split_once([':', '='])).collect();
    let date = Field::Date.among(fields.iter().map(|(name, _)| *name)).map(|index| fields[index].1.into());
    let mut prose = Prose::default();
    mark(text, front_matter.len()..text.len(), &mut prose, true);
    (prose, date)
}

/// `has_blocks` is false for the text between two HTML tags, which may be part of a sentence.
fn mark(text: &str, part: Range<usize>, prose: &mut Prose, has_blocks: bool) {
    let mut hidden_depth = 0;
    for (event, range) in Parser::new_ext(&text[part.clone()], EXTENSIONS).into_offset_iter() {
        let span = ByteSpan::new(range.start, range.end).after(part.start);
        match event {
            Event::Start(tag) if hidden_depth > 0 || (has_blocks && is_hidden(&tag)) => hidden_depth += 1,
            Event::End(_) if hidden_depth > 0 => hidden_depth -= 1,
            _ if hidden_depth > 0 => {}
            Event::Text(reading) if *reading == text[span.range()] => prose.keep(span),
            Event::Text(reading) => prose.replace(span, &reading),
            Event::SoftBreak | Event::HardBreak => prose.separate("\n"),
            Event::InlineHtml(tag) if tag.to_lowercase().starts_with("<br") => prose.separate("\n"),
            Event::Start(Tag::HtmlBlock) if has_blocks => mark_html(text, span, prose),
            Event::Start(tag) if has_blocks && !is_inline(tag.to_end()) => prose.separate("\n\n"),
            Event::End(tag) if has_blocks && !is_inline(tag) => prose.separate("\n\n"),
            _ => {}
        }
    }
}

fn mark_html(text: &str, block: ByteSpan, prose: &mut Prose) {
    let tags = TAGS.find_iter(&text[block.range()]).map(|tag| ByteSpan::new(tag.start(), tag.end()));
    let mut start = block.start;
    for tag in tags.map(|tag| tag.after(block.start)).chain([ByteSpan::new(block.end, block.end)]) {
        let between = &text[start..tag.start];
        if between.starts_with(char::is_whitespace) {
            prose.separate(" ");
        }
        mark(text, tag.start - between.trim_start().len()..tag.start, prose, false);
        if !INLINE_TAG.is_match(&text[tag.range()]) {
            prose.separate("\n\n");
        } else if between.ends_with(char::is_whitespace) {
            prose.separate(" ");
        }
        start = tag.end;
    }
}

fn is_hidden(tag: &Tag) -> bool {
    matches!(
        tag,
        Tag::CodeBlock(_)
            | Tag::Image { .. }
            | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }
    )
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link)
}

#[cfg(test)]
mod tests {
    use crate::readers::{Markup, ReadOptions, read_buffer};

    /// `|` stands between sentences.
    #[track_caller]
    fn check_prose(text: &str, expected: &str) {
        let input = read_buffer("a.md", text.into(), Markup::Markdown, &ReadOptions::default()).unwrap();
        let document = input.source.document(input.text);
        let sentences: Vec<_> = document.sentences().iter().map(|&words| document.quote(words)).collect();
        assert_eq!(sentences.join("|"), expected);
    }

    #[test]
    fn only_prose_is_read() {
        check_prose(
            "---\r\ntitle: War: a history\r\n---\r\n# Quake\r\nA **caf&eacute;** [fell](http://a.example/bomb).\r\n\r\n```\r\nkill\r\n```",
            "Quake|A café fell.",
        );
        check_prose("See https://a.example/bomb-kills-3 and ![a fire](f.png) `kill` this.", "See and this.");
    }

    #[test]
    fn pasted_spaces_and_old_line_ends_change_nothing() {
        check_prose("---\rdate: x\r---\r#\u{a0}Quake\r```\rkill\r```\rTwo died.", "Quake|Two died.");
    }

    #[test]
    fn prose_between_rules_is_not_front_matter() {
        check_prose(
            "One fell.\n\n---\nUpdate: two died.\n\n---\nThe end.",
            "One fell.|Update: two died.|The end.",
        );
        check_prose("---\nTwo died.\n\n---\nThe end.", "Two died.|The end.");
    }

    #[test]
    fn prose_inside_html_is_read() {
        check_prose(
            "<div>\n<h2>Quake</h2><p>Two <b>men</b> died &amp; ten fled.</p>\n<script>kill()</script><!-- war -->\n</div>",
            "Quake|Two men died & ten fled.",
        );
    }

    #[test]
    fn front_matter_gives_the_date() {
        for text in
            ["---\nupdated: 2025-01-01\nDate: \"15 March 2024\"\n---\n", "\n+++\ndate = 2024-03-15\n+++"]
        {
            let input = read_buffer("a.md", text.into(), Markup::Markdown, &ReadOptions::default()).unwrap();
            assert_eq!(input.source.date.unwrap().to_string(), "2024-03-15");
        }
    }
}
