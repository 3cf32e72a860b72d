//! All that a reader knows about a document besides its text.

use std::fmt;

use eventlens_events::{Document, Mistake, Prose};
use serde::{Deserialize, Serialize};

use crate::{Date, Language};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    /// The path, or a record's own id.
    pub id: String,
    /// The file that holds the document.
    pub path: String,
    /// The line on which a record of a collection starts.
    pub line: Option<usize>,
    /// Absent where all of the text is prose.
    pub prose: Option<Prose>,
    /// The code point at which each page starts. Empty for a format without pages.
    pub pages: Vec<usize>,
    pub date: Option<Date>,
    pub language: Language,
}

/// Where to look for a mention. It shows as `path:line:column`, and all three numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    pub path: &'a str,
    /// In the file; for HTML, PDF and DOCX, in the extracted text.
    pub line: usize,
    /// In code points. A record of a collection is placed at its first column.
    pub column: usize,
    pub page: Option<usize>,
}

/// An index of one document's lines.
pub struct Places<'a> {
    source: &'a Source,
    line_starts: Vec<usize>,
}

impl Source {
    /// A file that is one document.
    pub fn named(path: impl Into<String>) -> Self {
        let path = path.into();
        Self { id: path.clone(), path, ..Self::default() }
    }

    /// Splits this source's text into words as the model is to read them.
    pub fn document(&self, text: String) -> Document {
        match &self.prose {
            Some(prose) => Document::with_prose(text, prose),
            None => Document::new(text),
        }
    }

    /// The page, from 1, that holds a code point.
    pub fn page_at(&self, char: usize) -> Option<usize> {
        Some(self.pages.partition_point(|&start| start <= char)).filter(|&page| page > 0)
    }

    pub fn places(&self, text: &str) -> Places<'_> {
        let next_chars = text.chars().skip(1).chain(['\0']);
        let ends_line = |(c, next)| c == '\n' || (c == '\r' && next != '\n');
        let starts = (1..).zip(text.chars().zip(next_chars)).filter(|&(_, pair)| ends_line(pair));
        Places { source: self, line_starts: [0].into_iter().chain(starts.map(|(start, _)| start)).collect() }
    }

    pub fn mistake(&self, cause: impl fmt::Display) -> Mistake {
        Mistake { line: self.line, ..Mistake::new(&self.path, cause) }
    }
}

impl<'a> Places<'a> {
    /// The place of a code point of the text.
    pub fn at(&self, char: usize) -> Place<'a> {
        let line = self.line_starts.partition_point(|&start| start <= char);
        let (line, column) = match self.source.line {
            Some(record) => (record, 1),
            None => (line, 1 + char - self.line_starts[line - 1]),
        };
        Place { path: &self.source.path, line, column, page: self.source.page_at(char) }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_count_lines_however_they_end() {
        let source = Source { pages: vec![0, 6], ..Source::named("a") };
        let places = source.places("é1\r\n2\r😀3\n4");
        let found = [1, 4, 7, 9].map(|char| (places.at(char).to_string(), places.at(char).page));
        let expected = [("a:1:2", 1), ("a:2:1", 1), ("a:3:2", 2), ("a:4:1", 2)];
        assert_eq!(found, expected.map(|(place, page)| (place.to_owned(), Some(page))));
    }
}
