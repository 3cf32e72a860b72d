//! A buffer's text. An offset counts the same unit as the editor's columns, and so does the daemon.

use eventlens_plugin_api::{Span, Unit};
use ropey::Rope;
use tower_lsp_server::ls_types::{Position, Range};

pub struct Text {
    rope: Rope,
    unit: Unit,
}

impl Text {
    pub fn new(text: &str, unit: Unit) -> Self {
        Self { rope: Rope::from_str(text), unit }
    }

    pub fn whole(&self) -> Span {
        Span { start: 0, end: self.offset_of(self.rope.len_chars()) }
    }

    pub fn slice(&self, span: Span) -> String {
        self.rope.slice(self.char_at(span.start)..self.char_at(span.end)).to_string()
    }

    /// Gives the length of the new text.
    pub fn replace(&mut self, span: Span, text: &str) -> usize {
        let start = self.char_at(span.start);
        self.rope.remove(start..self.char_at(span.end));
        self.rope.insert(start, text);
        self.offset_of(start + text.chars().count()) - span.start
    }

    /// A position past the end of its line, or inside a character, moves back to where one can be.
    pub fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        if line >= self.rope.len_lines() {
            return self.whole().end;
        }
        let Span { start, end } = self.line(line);
        self.offset_of(self.char_at(end.min(start + position.character as usize)))
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span { start: start.min(end), end: start.max(end) }
    }

    pub fn position(&self, offset: usize) -> Position {
        let char = self.char_at(offset);
        let line = self.rope.char_to_line(char);
        let column = self.offset_of(char) - self.offset_of(self.rope.line_to_char(line));
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// The part of a span on each of its lines.
    pub fn ranges_by_line(&self, span: Span) -> impl Iterator<Item = Range> {
        let Range { start, end } = self.range(span);
        let parts = (start.line..=end.line).map(move |line| {
            let line = self.line(line as usize);
            Span { start: line.start.max(span.start), end: line.end.min(span.end) }
        });
        parts.filter(|part| part.start < part.end).map(|part| self.range(part))
    }

    /// The word that a cursor is on, or just after.
    pub fn word_at(&self, offset: usize) -> Option<Span> {
        let char = self.char_at(offset);
        let in_word = |c: &char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(*c);
        let before = self.rope.chars_at(char).reversed().take_while(in_word).count();
        let after = self.rope.chars_at(char).take_while(in_word).count();
        (before + after > 0)
            .then(|| Span { start: self.offset_of(char - before), end: self.offset_of(char + after) })
    }

    /// Without its line break.
    fn line(&self, line: usize) -> Span {
        let (start, text) = (self.rope.line_to_char(line), self.rope.line(line));
        let line_break =
            text.chars_at(text.len_chars()).reversed().take_while(|c| matches!(c, '\r' | '\n')).count();
        Span { start: self.offset_of(start), end: self.offset_of(start + text.len_chars() - line_break) }
    }

    fn offset_of(&self, char: usize) -> usize {
        match self.unit {
            Unit::Utf8 => self.rope.char_to_byte(char),
            Unit::Utf16 => self.rope.char_to_utf16_cu(char),
            Unit::CodePoints => char,
        }
    }

    fn char_at(&self, offset: usize) -> usize {
        match self.unit {
            Unit::Utf8 => self.rope.byte_to_char(offset.min(self.rope.len_bytes())),
            Unit::Utf16 => self.rope.utf16_cu_to_char(offset.min(self.rope.len_utf16_cu())),
            Unit::CodePoints => offset.min(self.rope.len_chars()),
        }
    }
}

/// What a mention, an argument and a span have in common.
pub trait Spanned {
    fn span(&self) -> Span;

    /// A cursor just after the last character is on it too.
    fn touches(&self, other: Span) -> bool {
        self.span().start <= other.end && other.start <= self.span().end
    }

    fn overlaps(&self, other: Span) -> bool {
        self.span().start < other.end && other.start < self.span().end
    }

    fn widened(&self, by: usize) -> Span {
        Span { start: self.span().start.saturating_sub(by), end: self.span().end + by }
    }
}

macro_rules! spanned {
    ($($name:ident),*) => {$(
        impl Spanned for eventlens_plugin_api::$name {
            fn span(&self) -> Span {
                Span { start: self.start, end: self.end }
            }
        }
    )*};
}

spanned!(Span, Mention, Argument);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_unit_counts_its_own_columns() {
        for (unit, column) in [(Unit::Utf8, 11), (Unit::Utf16, 5), (Unit::CodePoints, 4)] {
            let text = Text::new("one\r\ntwo\r\u{2028}\n😀भू died", unit);
            let word = text.word_at(text.offset(Position::new(3, column))).unwrap();
            assert_eq!(
                (text.slice(word).as_str(), text.position(word.start)),
                ("died", Position::new(3, column))
            );
        }
    }

    #[test]
    fn impossible_positions_move_back() {
        let text = Text::new("😀a\r\nb", Unit::Utf16);
        let offsets =
            [(0, 1), (0, 99), (1, 99), (9, 0)].map(|(line, column)| text.offset(Position::new(line, column)));
        assert_eq!(offsets, [0, 3, 6, 6]);
    }
}
