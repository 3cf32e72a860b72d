//! Bytes to code points and back, in time that does not grow with the text.

const STRIDE: usize = 128;

/// An index of one text. Its methods must be given that same text.
#[derive(Clone, Debug)]
pub struct Offsets {
    /// The byte at which every `STRIDE`-th code point starts.
    marks: Vec<usize>,
}

impl Offsets {
    pub fn new(text: &str) -> Self {
        Self { marks: boundaries(text).step_by(STRIDE).collect() }
    }

    /// How many code points come before a byte, which must be at the boundary of one.
    pub fn char_at(&self, text: &str, byte: usize) -> usize {
        let mark = self.marks.partition_point(|&start| start <= byte) - 1;
        mark * STRIDE + text[self.marks[mark]..byte].chars().count()
    }

    /// Where a code point starts. `None` past the end of the text.
    pub fn byte_at(&self, text: &str, char: usize) -> Option<usize> {
        let start = *self.marks.get(char / STRIDE)?;
        Some(start + boundaries(&text[start..]).nth(char % STRIDE)?)
    }
}

fn boundaries(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().map(|(byte, _)| byte).chain([text.len()])
}
