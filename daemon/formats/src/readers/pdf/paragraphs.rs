//! Joins the lines of all pages into paragraphs.

use super::hyphens::{Hyphen, Hyphens};
use super::lines::{Line, Page};

/// How many lines on each side show the width of a column.
const NEIGHBOURS: usize = 3;

/// The text, and the code point at which each page starts.
pub fn join(pages: &[Page], producer: &str) -> (String, Vec<usize>) {
    let lines: Vec<_> = pages.iter().flat_map(|page| &page.lines).collect();
    let layout = Layout::of(&lines, producer);
    let (mut text, mut starts) = (String::new(), Vec::new());
    let (mut index, mut chars, mut counted) = (0, 0, 0);
    for page in pages {
        let mut start = None;
        for line in &page.lines {
            if index > 0 {
                layout.end_line(index - 1, &mut text);
            }
            start.get_or_insert(text.len());
            text.push_str(&line.text);
            index += 1;
        }
        starts.push(start);
    }
    // A page with no text starts where the next one does.
    starts.iter_mut().rev().fold(text.len(), |next, start| *start.get_or_insert(next));
    let starts = starts.into_iter().flatten().map(|start| {
        chars += text[std::mem::replace(&mut counted, start)..start].chars().count();
        chars
    });
    let starts = starts.collect();
    (text, starts)
}

struct Layout<'a> {
    lines: &'a [&'a Line],
    /// The usual step from a line to the next in a paragraph, in ems.
    leading: f64,
    hyphens: Hyphens,
}

impl<'a> Layout<'a> {
    fn of(lines: &'a [&'a Line], producer: &str) -> Self {
        let runs_on = |pair: &&[&Line]| pair[1].text.starts_with(char::is_lowercase);
        let steps = lines.windows(2).filter(runs_on).map(|pair| step(pair[0], pair[1]));
        let mut steps: Vec<_> = steps.filter(|step| (0.8..3.0).contains(step)).collect();
        steps.sort_by(f64::total_cmp);
        Self {
            lines,
            leading: steps.get(steps.len() / 2).copied().unwrap_or(1.5),
            hyphens: Hyphens::of(lines, producer),
        }
    }

    /// Adds what comes between a line, with which `text` ends, and the next.
    fn end_line(&self, index: usize, text: &mut String) {
        let (line, next) = (self.lines[index], self.lines[index + 1]);
        match self.hyphens.at_end(&line.text, &next.text) {
            Some(Hyphen::Added) => _ = text.pop(),
            Some(Hyphen::Written) => {}
            // A drop capital.
            None if line.text.len() == 1 && line.size > 1.8 * next.size => {}
            None if self.ends_paragraph(index) => text.push_str("\n\n"),
            None => text.push(' '),
        }
    }

    fn ends_paragraph(&self, index: usize) -> bool {
        let (line, next) = (self.lines[index], self.lines[index + 1]);
        let size_ratio = line.size.max(next.size) / line.size.min(next.size);
        if line.text.ends_with(',') || next.text.starts_with(char::is_lowercase) {
            return size_ratio > 1.3;
        }
        let is_beside = step(line, next).abs() < 0.5;
        size_ratio > 1.12
            || is_beside
            || step(line, next) > 1.2 * self.leading
            || self.has_room_for_next_word(index)
    }

    /// A line that was wrapped had no room for another word.
    fn has_room_for_next_word(&self, index: usize) -> bool {
        let (line, next) = (self.lines[index], self.lines[index + 1]);
        let near =
            &self.lines[index.saturating_sub(NEIGHBOURS)..self.lines.len().min(index + 1 + NEIGHBOURS)];
        let in_column = near
            .iter()
            .filter(|it| it.left < line.right && line.left < it.right && it.size < 1.12 * line.size);
        let edge = in_column.map(|it| it.right).fold(line.right, f64::max);
        let word = next.text.split(' ').next().unwrap_or_default().chars().count();
        // Lines that were wrapped by their number of letters are more ragged still.
        line.right + 0.6 * next.size * (word + 1) as f64 + 0.15 * (edge - line.left) < edge
    }
}

fn step(line: &Line, next: &Line) -> f64 {
    (next.baseline - line.baseline) / line.size
}
