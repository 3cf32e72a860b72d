//! A document's words and sentences, with exact offsets.

mod offsets;
mod prose;
mod sentences;
mod words;

use std::borrow::Cow;
use std::collections::BTreeMap;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub use self::offsets::Offsets;
pub use self::prose::Prose;
use crate::{ByteSpan, CharSpan, Mention, WordSpan};

/// Turns a file's bytes into text, without the byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // Without the hint that the text is Western, "£600m" in Windows-1252 is read as "Ł600m".
    detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(bytes).0.into_owned()
}

/// A text split into words and sentences. Raw text and a corpus's tokens joined by spaces give the
/// same words, so the model reads both alike.
#[derive(Clone, Debug)]
pub struct Document {
    text: String,
    offsets: Offsets,
    words: Vec<ByteSpan>,
    sentences: Vec<WordSpan>,
    /// The few words that have markup inside them, as they read without it.
    readings: BTreeMap<usize, String>,
}

impl Document {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        let words = words::split(&text);
        let sentences = sentences::split(&text, &words, &text, &words);
        Self { offsets: Offsets::new(&text), text, words, sentences, readings: BTreeMap::new() }
    }

    /// A text with markup, whose words are those of its prose alone.
    pub fn with_prose(text: impl Into<String>, prose: &Prose) -> Self {
        let text = text.into();
        let prose = prose.join(&text);
        let prose_words = words::split(&prose.text);
        let words: Vec<_> = prose_words.iter().map(|&word| prose.source_of(word)).collect();
        let sentences = sentences::split(&prose.text, &prose_words, &text, &words);
        let readings = prose_words.iter().map(|word| &prose.text[word.range()]).enumerate();
        let readings = readings.filter(|&(word, reading)| reading != &text[words[word].range()]);
        let readings = readings.map(|(word, reading)| (word, reading.to_owned())).collect();
        Self { offsets: Offsets::new(&text), text, words, sentences, readings }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn words(&self) -> &[ByteSpan] {
        &self.words
    }

    /// In order. Every word is in exactly one.
    pub fn sentences(&self) -> &[WordSpan] {
        &self.sentences
    }

    /// The sentence that holds a word of this document.
    pub fn sentence_of(&self, word: usize) -> WordSpan {
        self.sentences[self.sentences.partition_point(|sentence| sentence.end <= word)]
    }

    /// A word as the model reads it: composed accents, straight quotes, no invisible characters.
    pub fn spelling(&self, word: usize) -> Cow<'_, str> {
        words::spelling(self.reading(word))
    }

    fn reading(&self, word: usize) -> &str {
        self.readings.get(&word).map_or(&self.text[self.words[word].range()], String::as_str)
    }

    /// Some words as a person would quote them: on one line, with no markup.
    pub fn quote(&self, words: WordSpan) -> String {
        let mut quote = String::new();
        for word in words.range() {
            let gap = || self.text.get(self.words[word - 1].end..self.words[word].start).unwrap_or_default();
            if word > words.start && gap().contains(char::is_whitespace) {
                quote.push(' ');
            }
            quote.push_str(self.reading(word));
        }
        quote
    }

    /// Whether a word ends as a sentence does, which the last word of a headline does not.
    pub fn is_closing_mark(&self, word: usize) -> bool {
        sentences::is_closing_mark(&self.spelling(word))
    }

    pub fn chars_of_bytes(&self, span: ByteSpan) -> CharSpan {
        CharSpan::new(
            self.offsets.char_at(&self.text, span.start),
            self.offsets.char_at(&self.text, span.end),
        )
    }

    /// `None` if the span runs backwards or past the end of the text.
    pub fn bytes_of_chars(&self, span: CharSpan) -> Option<ByteSpan> {
        let byte = |char| self.offsets.byte_at(&self.text, char);
        (span.start <= span.end).then_some(ByteSpan::new(byte(span.start)?, byte(span.end)?))
    }

    /// The words that a span touches. `None` if it touches none or is not within the text.
    pub fn words_of_chars(&self, span: CharSpan) -> Option<WordSpan> {
        let bytes = self.bytes_of_chars(span).filter(|bytes| !bytes.is_empty())?;
        let start = self.words.partition_point(|word| word.end <= bytes.start);
        let end = self.words.partition_point(|word| word.start < bytes.end);
        (start < end).then_some(WordSpan::new(start, end))
    }

    /// The mention of one or more words of this document.
    pub fn mention(&self, words: WordSpan) -> Mention {
        self.mention_of_bytes(ByteSpan::new(self.words[words.start].start, self.words[words.end - 1].end))
    }

    pub fn mention_of_bytes(&self, bytes: ByteSpan) -> Mention {
        let CharSpan { start, end } = self.chars_of_bytes(bytes);
        Mention { text: self.text[bytes.range()].to_owned(), start, end }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn files_decode_alike_however_they_were_saved() {
        let text = "The café’s owner fled.";
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(format!("\u{feff}{text}").as_bytes()), text);
        assert_eq!(decode(&utf16), text);
        assert_eq!(decode(b"The caf\xe9\x92s owner fled."), text);
        assert_eq!(decode(b"Profits rose to $1.13bn (\xa3600m)."), "Profits rose to $1.13bn (£600m).");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn offsets_are_exact(text in "([a-cA-C0-2 .,'’\"`!\n-]|\r\n|n't|U\\.S\\.|e\u{301}|😀|भूकंप।|\u{a0}|\u{200b}){0,300}") {
            let document = Document::new(text.as_str());
            let chars: Vec<char> = text.chars().collect();
            for word in 0..document.words().len() {
                let words = WordSpan::new(word, word + 1);
                let mention = document.mention(words);
                prop_assert_eq!(chars[mention.span().range()].iter().collect::<String>(), mention.text.as_str());
                prop_assert_eq!(document.words_of_chars(mention.span()), Some(words));
            }
            let in_sentences = document.sentences().iter().flat_map(|sentence| sentence.range());
            prop_assert!(in_sentences.eq(0..document.words().len()));
            let in_words: String = document.words().iter().map(|word| &text[word.range()]).collect();
            let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
            prop_assert_eq!(letters(&in_words), letters(&text));
            prop_assert_eq!(document.words_of_chars(CharSpan::new(0, chars.len() + 1)), None);
        }
    }
}
