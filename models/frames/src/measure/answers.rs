//! Reading comprehension, by the rules of MLQA's scorer.

use std::sync::LazyLock;

use regex::Regex;

use super::f1_of_counts;

static PUNCTUATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{P}[:punct:]]").expect("the pattern is valid"));

fn tokens(answer: &str, is_english: bool) -> Vec<String> {
    let answer = PUNCTUATION.replace_all(answer, "").to_lowercase();
    let is_article = |word: &&str| is_english && matches!(*word, "a" | "an" | "the");
    answer.split_whitespace().filter(|word| !is_article(word)).map(String::from).collect()
}

pub fn answer_matches(found: &str, wanted: &str, is_english: bool) -> bool {
    tokens(found, is_english) == tokens(wanted, is_english)
}

pub fn answer_f1(found: &str, wanted: &str, is_english: bool) -> f64 {
    let (found, mut wanted) = (tokens(found, is_english), tokens(wanted, is_english));
    let wanted_count = wanted.len();
    let mut take = |word| wanted.iter().position(|it| it == word).map(|at| wanted.swap_remove(at));
    f1_of_counts(found.iter().filter_map(&mut take).count(), found.len(), wanted_count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_punctuation_and_english_articles_do_not_count() {
        assert!(answer_matches("The “Red” Fort.", "red fort", true));
        assert!(answer_matches("लाल किला।", "लाल किला", false));
        assert!(!answer_matches("विटामिन A", "विटामिन", false));
    }

    #[test]
    fn a_repeated_word_counts_once_for_each_that_is_wanted() {
        assert_eq!(answer_f1("far far away", "far", true), 0.5);
        assert_eq!(answer_f1("", "far", true), 0.0);
    }
}
