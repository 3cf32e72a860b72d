//! The parts of a page that are not its story.

use std::collections::HashSet;
use std::sync::LazyLock;

use ego_tree::NodeId;
use ego_tree::iter::Edge;
use scraper::{ElementRef, Html, Selector};

use super::selector;

static NEVER_PROSE: LazyLock<Selector> = LazyLock::new(|| {
    selector(
        "head, title, script, style, noscript, template, svg, math, iframe, object, canvas, audio, video, code, \
         nav, menu, aside, footer, del, rt, button, select, textarea, label, dialog, sup.reference",
    )
});

/// These are left out unless they hold the story: pages put such names on their wrappers too.
static FURNITURE: LazyLock<Selector> = LazyLock::new(|| {
    let roles =
        "navigation menu menubar banner contentinfo complementary search dialog alertdialog".split(' ');
    let names = "nav navbar navigation menu breadcrumb breadcrumbs sidebar footer site-header site-footer \
        cookie-banner cookie-notice related share advert advertisement comments sr-only visually-hidden";
    let roles = roles.map(|role| format!(", [role={role}]"));
    let names = names.split(' ').map(|name| format!(", .{name}, #{name}"));
    let elements = "[hidden], [aria-hidden=true], [style*='display:none'], \
        [style*='display: none']";
    selector(&roles.chain(names).fold(elements.to_owned(), |css, more| css + &more))
});

pub struct Furniture {
    pub hidden: HashSet<NodeId>,
    /// Whether the page marks a main part, and has prose in it.
    pub has_main: bool,
}

/// What has been passed in a walk through the page.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Text outside links and scripts.
    prose_bytes: usize,
    /// Main parts and headlines.
    story_marks: usize,
}

impl Furniture {
    pub fn of(page: &Html) -> Self {
        let mut found = Self { hidden: HashSet::new(), has_main: false };
        let (mut tally, mut at_open, mut doubtful) = (Tally::default(), Vec::new(), Vec::new());
        for edge in page.tree.root().traverse() {
            let (Edge::Open(node) | Edge::Close(node)) = edge;
            match (edge, ElementRef::wrap(node)) {
                (Edge::Open(_), Some(element)) => {
                    at_open.push(tally);
                    tally.story_marks += usize::from(is_main(element) || element.value().name() == "h1");
                }
                (Edge::Open(_), None) => {
                    let parent = node.parent().and_then(ElementRef::wrap).map(|it| it.value().name());
                    let text = node.value().as_text().filter(|_| parent != Some("a"));
                    tally.prose_bytes += text.map_or(0, |text| text.trim().len());
                }
                (Edge::Close(_), Some(element)) => {
                    let before = at_open.pop().unwrap_or_default();
                    let bytes = tally.prose_bytes - before.prose_bytes;
                    found.has_main |= bytes > 0 && is_main(element);
                    if NEVER_PROSE.matches(&element) {
                        found.hidden.insert(node.id());
                        tally = before;
                    } else if FURNITURE.matches(&element) {
                        doubtful.push((node.id(), bytes, tally.story_marks > before.story_marks));
                    }
                }
                (Edge::Close(_), None) => {}
            }
        }
        // A site's name may be a headline too, so a mark of the story needs some prose with it.
        let holds_story = |bytes, has_mark| 10 * bytes > tally.prose_bytes * if has_mark { 2 } else { 9 };
        found.hidden.extend(doubtful.iter().filter(|it| !holds_story(it.1, it.2)).map(|it| it.0));
        found
    }
}

pub fn is_main(element: ElementRef) -> bool {
    element.value().name() == "main" || element.attr("role") == Some("main")
}
