//! The prompt for saying a sentence in other words.

use crate::Request;

pub fn sentence(sentence: &str) -> Request {
    let prompt = format!(
        "Paraphrase the sentence below. Keep every name, number and fact, and its language. \
         Reply with the new sentence alone.\n\nSentence: {sentence}"
    );
    // A token of English is about four bytes, so this is room for twice the length.
    Request::new(prompt, 24 + sentence.len() / 2)
}
