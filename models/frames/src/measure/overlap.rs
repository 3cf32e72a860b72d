//! The paper's three measures.

use std::sync::LazyLock;

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::{f1, f1_of_counts};

/// `rouge-score` keeps only a-z and 0-9, which leaves nothing of Hindi or Bengali.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{L}\p{M}\p{N}]+").expect("the pattern is valid"));

fn tokens(text: &str) -> Vec<String> {
    let text =
        text.nfc().filter(|c| !matches!(c, '\u{200c}' | '\u{200d}')).collect::<String>().to_lowercase();
    TOKEN.find_iter(&text).map(|token| token.as_str().into()).collect()
}

/// The F1 of the longest common subsequence of words, without stemming.
pub fn rouge_l(found: &str, wanted: &str) -> f64 {
    let (found, wanted) = (tokens(found), tokens(wanted));
    let mut longest = vec![0; wanted.len() + 1];
    for word in &found {
        let before = longest.clone();
        for (at, other) in wanted.iter().enumerate() {
            longest[at + 1] = if word == other { before[at] + 1 } else { longest[at].max(before[at + 1]) };
        }
    }
    f1_of_counts(longest[wanted.len()], found.len(), wanted.len())
}

/// As NLTK computes it, from equal words and then equal English stems. WordNet's synonyms are left out.
pub fn meteor(found: &str, wanted: &str) -> f64 {
    const ALPHA: f64 = 0.9;
    const BETA: i32 = 3;
    const GAMMA: f64 = 0.5;
    let (found, wanted) = (tokens(found), tokens(wanted));
    let stemmer = Stemmer::create(Algorithm::English);
    let stems = |words: &[String]| Vec::from_iter(words.iter().map(|word| stemmer.stem(word).into_owned()));
    let mut partners = vec![None; found.len()];
    let mut is_free = vec![true; wanted.len()];
    for (found, wanted) in [(&found, &wanted), (&stems(&found), &stems(&wanted))] {
        for (word, partner) in found.iter().zip(&mut partners).rev().filter(|(_, partner)| partner.is_none())
        {
            *partner = (0..wanted.len()).rfind(|&at| is_free[at] && wanted[at] == *word);
            partner.iter().for_each(|&at| is_free[at] = false);
        }
    }
    let matches = partners.iter().flatten().count() as f64;
    if matches == 0.0 {
        return 0.0;
    }
    let joins = partners.windows(2).filter(|pair| matches!(pair, [Some(a), Some(b)] if a + 1 == *b)).count();
    let mean = matches / (ALPHA * wanted.len() as f64 + (1.0 - ALPHA) * found.len() as f64);
    mean * (1.0 - GAMMA * ((matches - joins as f64) / matches).powi(BETA))
}

/// The F1 of each piece's nearest piece on the other side, without weighting or rescaling. Each side has an
/// encoder's state for each piece. The marks at both ends can be matched, but are not scored.
pub fn bert_score(found: &[&[f32]], wanted: &[&[f32]]) -> f64 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>();
    let cosine = |a, b| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
    if found.len() <= 2 || wanted.len() <= 2 {
        return 0.0;
    }
    let [precision, recall] = [(found, wanted), (wanted, found)].map(|(own, other)| {
        let nearest = |&piece| other.iter().map(|&it| cosine(piece, it)).fold(f64::MIN, f64::max);
        own[1..own.len() - 1].iter().map(nearest).sum::<f64>() / (own.len() - 2) as f64
    });
    f1(precision, recall)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected figures are those of rouge-score and NLTK.
    fn check(found: &str, wanted: &str, expected: [f64; 2]) {
        let scores = [rouge_l(found, wanted), meteor(found, wanted)];
        assert!(scores.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found}: {scores:?}");
    }

    #[test]
    fn scores_are_those_of_the_python_packages() {
        check("killing 37 civilians", "At least 37 civilians were killed", [0.4444, 0.4483]);
        check("the bus, the truck", "the truck hit the bus", [0.4444, 0.4082]);
        check("N.A.", "N.A.", [1.0, 0.9375]);
        check("N.A.", "Pune", [0.0, 0.0]);
        check("पांच लोगों की मौत", "कम से कम पांच की मौत", [0.6, 0.4406]);
    }

    #[test]
    fn indic_words_stay_whole_however_they_are_composed() {
        assert_eq!(tokens("दो लोगों की मृत्यु।"), ["दो", "लोगों", "की", "मृत्यु"]);
        assert_eq!(rouge_l("ঢাকা\u{9df}", "ঢাকা\u{9af}\u{9bc}"), 1.0);
    }

    #[test]
    fn bert_score_leaves_the_marks_unscored() {
        let (mark, x, y) = (&[0.0, 0.0, 1.0][..], &[2.0, 0.0, 0.0][..], &[0.0, 1.0, 0.0][..]);
        assert_eq!(bert_score(&[mark, x, mark], &[mark, x, y, mark]), 2.0 / 3.0);
        assert_eq!(bert_score(&[mark, mark], &[mark, x, mark]), 0.0);
    }
}
