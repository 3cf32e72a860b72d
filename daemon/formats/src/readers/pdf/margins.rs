//! Running heads and page numbers, which would otherwise cut the sentence that crosses a page.

use std::collections::{HashMap, HashSet};

use super::lines::{Line, Page};

/// The share of a page's height, at the top and at the bottom, where they are looked for.
const MARGIN: f64 = 0.15;

/// Removes what stands apart in a margin and is repeated at the same height on other pages.
/// The first page keeps its words, since a title is often repeated as a running head.
pub fn remove_running_heads(pages: &mut [Page]) {
    let mut counts = HashMap::<_, usize>::new();
    for page in &*pages {
        let on_page: HashSet<_> = page.lines.iter().filter(in_margin(page)).map(likeness).collect();
        on_page.into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
    }
    let fewest = if pages.len() > 6 { 3 } else { 2 };
    for (index, page) in pages.iter_mut().enumerate() {
        let (in_margin, middle) = (in_margin(page), page.height / 2.0);
        page.lines.retain(|line| {
            let may_be_title =
                index == 0 && line.baseline < middle && line.text.contains(char::is_alphabetic);
            may_be_title || !in_margin(&line) || counts[&likeness(line)] < fewest
        });
    }
}

/// Whether a line is the highest or the lowest, with a clear gap between it and the rest.
fn in_margin(page: &Page) -> impl Fn(&&Line) -> bool + use<> {
    let edge = |sign: f64, limit: f64| {
        let outermost =
            page.lines.iter().min_by(|a, b| (sign * a.baseline).total_cmp(&(sign * b.baseline)))?;
        let inward = |line: &Line| sign * (line.baseline - outermost.baseline) / outermost.size;
        let is_apart = !page.lines.iter().any(|line| (0.5..1.8).contains(&inward(line)));
        (is_apart && sign * outermost.baseline < sign * limit).then_some(outermost.baseline)
    };
    let edges = [edge(1.0, page.height * MARGIN), edge(-1.0, page.height * (1.0 - MARGIN))];
    move |line| {
        let is_at = |edge: &f64| (line.baseline - edge).abs() < line.size / 2.0;
        !line.text.ends_with('.') && edges.iter().flatten().any(is_at)
    }
}

/// What a running head keeps from page to page. A page number may only open or close it.
fn likeness(line: &Line) -> (i64, String) {
    let is_numbering = |word: &str| {
        !word.contains(char::is_alphabetic) || ["page", "of"].iter().any(|it| word.eq_ignore_ascii_case(it))
    };
    let words = line.text.split(' ').skip_while(|word| is_numbering(word));
    let mut words: Vec<_> = words.collect();
    while words.pop_if(|word| is_numbering(word)).is_some() {}
    (line.baseline.round() as i64, words.join(" "))
}
