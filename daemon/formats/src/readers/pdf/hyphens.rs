//! Whether a hyphen at the end of a line belongs to its word, as in "low-lying", or not, as in "evacu-ated".

use std::collections::HashSet;

use super::lines::Line;

/// Programs that break no word unless they are told to. Skia is in Chrome and Google Docs.
const WORD_PROCESSORS: [&str; 4] = ["Microsoft", "LibreOffice", "OpenOffice", "Skia"];

/// A hyphen belongs after these, and before the others.
const FIRST_HALVES: &str = "all anti cross east eight fifty five forty four full half high ill large long low mid \
    nine non north one self seven short six small south ten thirty three twenty two well west year";
const SECOND_HALVES: &str = "backed based born controlled day free held hit led level month old owned related run \
    scale speaking style term torn up week year";

pub enum Hyphen {
    Written,
    Added,
}

pub struct Hyphens {
    /// Every word of the document, in lower case.
    words: HashSet<String>,
    breaks_words: bool,
}

impl Hyphens {
    /// `producer` names the program that made the file.
    pub fn of(lines: &[&Line], producer: &str) -> Self {
        let words = lines.iter().flat_map(|line| line.text.split(|c| !is_in_word(c)));
        let words: HashSet<_> = words.map(str::to_lowercase).collect();
        let mut broken = lines.windows(2).filter_map(|pair| halves(&pair[0].text, &pair[1].text));
        let breaks_words = !WORD_PROCESSORS.iter().any(|name| producer.contains(name))
            || broken.any(|(first, second)| words.contains(&format!("{first}{second}")));
        Self { words, breaks_words }
    }

    pub fn at_end(&self, line: &str, next: &str) -> Option<Hyphen> {
        let (first, second) = halves(line, next)?;
        let may_be_one_word = second.starts_with(char::is_lowercase)
            && first.chars().chain(second.chars()).all(char::is_alphabetic);
        let is_compound = !self.breaks_words
            || self.words.contains(&format!("{first}-{second}"))
            || FIRST_HALVES.split(' ').any(|half| half == first)
            || SECOND_HALVES.split(' ').any(|half| half == second);
        let is_one_word = self.words.contains(&format!("{first}{second}")) || !is_compound;
        Some(if line.ends_with('\u{ad}') || (may_be_one_word && is_one_word) {
            Hyphen::Added
        } else {
            Hyphen::Written
        })
    }
}

fn halves<'a>(line: &str, next: &'a str) -> Option<(String, &'a str)> {
    let first = line.strip_suffix(['-', '\u{2010}', '\u{ad}'])?.rsplit(|c| !is_in_word(c)).next()?;
    let second = next.split(|c| !is_in_word(c)).next()?;
    first.ends_with(char::is_alphanumeric).then(|| (first.to_lowercase(), second))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '-'
}
