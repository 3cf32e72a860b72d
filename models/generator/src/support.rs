//! Whether the numbers and names of a generated value are those of the passage that it was written from.

use eventlens_events::{Document, Mention, Toll};
use eventlens_facts::{is_number, toll_in};

/// Every number and name must be in the passage, with a name's words side by side.
pub fn has_words(value: &str, passage: &str) -> bool {
    let passage = Vec::from_iter(words(passage).iter().map(|word| word.to_lowercase()));
    let is_there = |run: &[String]| {
        passage.windows(run.len()).any(|there| run.iter().zip(there).all(|(a, b)| a.to_lowercase() == *b))
    };
    let value = words(value);
    let is_capital = |word: &String| word.contains(char::is_uppercase);
    // Hindi and Bengali have no capitals, so any of their words may be a name.
    let is_checked =
        |word: &String| is_number(word) || word.chars().any(|c| c.is_alphanumeric() && !c.is_lowercase());
    let mut runs = value.chunk_by(|a, b| is_capital(a) && is_capital(b) || is_number(a) && is_number(b));
    runs.all(|run| !is_checked(&run[0]) || is_there(run))
}

/// Each number of dead, injured or missing must be one that a mention gives for the same harm.
pub fn has_toll(value: &str, mentions: &[Mention]) -> bool {
    let numbers = |Toll { dead, injured, missing, .. }| [dead, injured, missing];
    let stated = Vec::from_iter(mentions.iter().map(|mention| numbers(toll_in(&mention.text))));
    let mut written = numbers(toll_in(value)).into_iter().enumerate();
    written.all(|(harm, number)| number.is_none() || stated.iter().any(|toll| toll[harm] == number))
}

pub fn words(text: &str) -> Vec<String> {
    let document = Document::new(text);
    (0..document.words().len()).map(|word| document.spelling(word).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PASSAGE: &str = "At least 37 people died and two hundred fled New York for Delhi on Monday.";

    #[test]
    fn a_value_may_reword_all_but_numbers_and_names() {
        for value in ["37 were killed", "Two hundred left", "New York, Delhi", "early on Monday"] {
            assert!(has_words(value, PASSAGE), "{value}");
        }
        for value in ["3 died", "370 died", "three died", "37 hundred", "Mumbai", "New Delhi", "on Tuesday"] {
            assert!(!has_words(value, PASSAGE), "{value}");
        }
    }

    #[test]
    fn without_capitals_every_word_is_checked() {
        let passage = "पटना में चार लोगों की मौत";
        assert!(has_words("चार की मौत", passage));
        assert!(!has_words("दिल्ली में", passage));
    }

    #[test]
    fn a_number_must_count_the_same_harm() {
        let mentions = ["3 people were killed", "12 were injured"].map(|text| Mention {
            text: text.into(),
            start: 0,
            end: text.len(),
        });
        assert!(has_toll("3 dead, 12 hurt", &mentions));
        assert!(has_toll("homes were flooded", &mentions));
        assert!(!has_toll("12 people were killed", &mentions));
    }
}
