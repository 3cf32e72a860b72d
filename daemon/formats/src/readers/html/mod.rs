//! HTML: the prose of a page, without its scripts, code and menus.

mod date;
mod furniture;

use ego_tree::iter::Edge;
use eventlens_events::text::decode;
use html5ever::driver;
use html5ever::tendril::TendrilSink;
use scraper::{ElementRef, Html, HtmlTreeSink, Node, Selector};

use self::furniture::{Furniture, is_main};
use super::child::Extracted;
use super::limits;

/// The parser slows with the square of the depth, so depth is checked after this many bytes.
const STEP_BYTES: usize = 4096;

/// A `<time>` in a longer block is a date in the story, and not the date of the story.
const LONGEST_BYLINE: usize = 100;

const BLOCKS: &str = "address article blockquote body caption center dd details div dl dt fieldset figcaption \
    figure form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul";

fn selector(css: &str) -> Selector {
    Selector::parse(css).expect("the selector is valid")
}

pub fn read(bytes: &[u8]) -> Result<Extracted, String> {
    let page = parse(&decode(bytes))?;
    let Furniture { hidden: furniture, has_main } = Furniture::of(&page);
    let mut reader = Reader { has_main, ..Reader::default() };
    let mut hidden = None;
    for edge in page.tree.root().traverse() {
        match edge {
            Edge::Close(node) if hidden == Some(node.id()) => hidden = None,
            _ if hidden.is_some() => {}
            Edge::Open(node) => match (node.value(), ElementRef::wrap(node)) {
                (Node::Text(text), _) => reader.add(text),
                _ if furniture.contains(&node.id()) => hidden = Some(node.id()),
                (_, Some(element)) => reader.pass(element, 1),
                _ => {}
            },
            Edge::Close(node) => {
                ElementRef::wrap(node).into_iter().for_each(|element| reader.pass(element, -1))
            }
        }
    }
    let published = date::stated(&page).or(reader.byline_time);
    Ok(Extracted { text: reader.text, published, ..Extracted::default() })
}

fn parse(mut text: &str) -> Result<Html, String> {
    let mut parser = driver::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    while !text.is_empty() {
        let (step, rest) = text.split_at(text.floor_char_boundary(STEP_BYTES));
        parser.process(step.into());
        text = rest;
        let page = parser.tokenizer.sink.sink.0.borrow();
        limits::check_depth(page.tree.nodes().next_back().map_or(0, |newest| newest.ancestors().count()))?;
    }
    Ok(parser.finish())
}

#[derive(Default)]
struct Reader {
    text: String,
    /// Where a page marks its main part, only headlines are taken from the rest.
    has_main: bool,
    /// How many elements of each kind are open.
    in_main: i32,
    in_headline: i32,
    in_heading: i32,
    in_link: i32,
    in_pre: i32,
    block: String,
    block_has_unlinked_word: bool,
    block_time: Option<String>,
    byline_time: Option<String>,
}

impl Reader {
    fn is_in_story(&self) -> bool {
        !self.has_main || self.in_main > 0 || self.in_headline > 0
    }

    fn add(&mut self, text: &str) {
        if !self.is_in_story() {
            return;
        }
        self.block_has_unlinked_word |=
            (self.in_link == 0 || self.in_heading > 0) && text.contains(char::is_alphanumeric);
        for c in text.chars() {
            if self.in_pre > 0 || !c.is_ascii_whitespace() {
                self.block.push(c);
            } else if !self.block.ends_with([' ', '\n']) {
                self.block.push(' ');
            }
        }
    }

    /// `step` is 1 where an element opens and -1 where it closes.
    fn pass(&mut self, element: ElementRef, step: i32) {
        let name = element.value().name();
        if BLOCKS.split(' ').any(|block| block == name) {
            self.end_block();
        }
        self.in_main += step * i32::from(is_main(element));
        self.in_headline += step * i32::from(name == "h1");
        match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.in_heading += step,
            "a" if element.attr("href").is_some() => self.in_link += step,
            "pre" => self.in_pre += step,
            "br" if step > 0 => self.block.push('\n'),
            "time" if self.block_time.is_none() && self.is_in_story() => {
                self.block_time = element.attr("datetime").map(String::from);
            }
            _ => {}
        }
    }

    fn end_block(&mut self) {
        let block = self.block.trim();
        let is_sentence = block.ends_with(['.', '!', '?', '"', '”']);
        let time = self.block_time.take().filter(|_| block.len() <= LONGEST_BYLINE && !is_sentence);
        self.byline_time = self.byline_time.take().or(time);
        // Links and nothing else are a menu.
        if self.block_has_unlinked_word || is_sentence {
            self.text.push_str(if self.text.is_empty() { "" } else { "\n\n" });
            self.text.push_str(block);
        }
        self.block.clear();
        self.block_has_unlinked_word = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` stands between blocks.
    #[track_caller]
    fn check_text(page: &str, expected: &str) {
        assert_eq!(read(page.as_bytes()).unwrap().text.replace("\n\n", "|"), expected);
    }

    #[test]
    fn blocks_stand_apart_and_inline_markup_does_not() {
        check_text(
            "<title>War</title><h1>Quake</h1><p>Two <b>m</b>en\n  <a href=/bomb>died</a> &amp; ten fled.<ul><li>One<li>Two",
            "Quake|Two men died & ten fled.|One|Two",
        );
    }

    #[test]
    fn menus_scripts_and_code_are_left_out() {
        check_text(
            "<nav>War</nav><div><a href=/a>Crime</a> | <a href=/b>Attacks</a></div><script>kill()</script>\
             <p>Two men died in the flood.</p><pre><code>kill -9</code></pre><p hidden>Fire</p><div class=sidebar>Riot</div>\
             <footer>Murder</footer>",
            "Two men died in the flood.",
        );
        check_text(
            "<div>We use cookies.</div><h1>Quake</h1><main><p>Two died.</p></main>",
            "Quake|Two died.",
        );
    }

    #[test]
    fn a_wrapper_of_the_story_is_kept_whatever_its_name() {
        check_text("<body class=sidebar><form><div aria-hidden=true><p>Two died.</div></form>", "Two died.");
    }

    #[test]
    fn the_date_of_publication_is_found() {
        let pages = [
            "<meta name=date content=2020-01-01><meta property=article:published_time content=2024-03-15>",
            r#"<script type="application/ld+json">{"@graph": [{}, {"datePublished": "2024-03-15"}]}</script>"#,
            "<p>It began on <time datetime=2001-09-11>that day</time>.<p><time datetime=2024-03-15>Friday</time>",
        ];
        for page in pages {
            assert_eq!(read(page.as_bytes()).unwrap().published.as_deref(), Some("2024-03-15"), "{page}");
        }
    }

    #[test]
    fn endless_nesting_is_refused() {
        assert!(read("<div>".repeat(1_000_000).as_bytes()).unwrap_err().contains("nested deeper"));
    }
}
