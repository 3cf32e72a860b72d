//! Which language a document is in.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use whatlang::{Lang, Script};

/// Names, headlines and lists mislead the detector in anything shorter.
const FEWEST_LATIN_WORDS: usize = 30;

/// A phrase that is repeated makes the detector sure, whether or not it is right.
const FEWEST_DISTINCT_WORDS: usize = 10;

/// Text is English if one word in twenty is among these.
const ENGLISH_WORDS: [&str; 16] = [
    "the", "and", "were", "said", "with", "that", "from", "have", "this", "they", "which", "would", "been",
    "their", "it", "his",
];

/// A long text is judged by this many stretches, spread evenly through it.
const STRETCHES: usize = 4;
const STRETCH_BYTES: usize = 1000;

/// The languages that eventlens knows by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    #[value(name = "en", alias = "english")]
    English,
    #[serde(rename = "hi")]
    #[value(name = "hi", alias = "hindi")]
    Hindi,
    #[serde(rename = "bn")]
    #[value(name = "bn", alias = "bengali")]
    Bengali,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::Hindi, Self::Bengali];

    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Hindi => "hi",
            Self::Bengali => "bn",
        }
    }

    /// The language of some prose. The error describes one that eventlens does not know.
    pub(crate) fn of(prose: &str) -> Result<Self, String> {
        let sample = sample(prose);
        // The detector counts some emoji and symbols as letters of a script.
        match whatlang::detect_script(&sample.replace(|c: char| !c.is_alphabetic(), "")) {
            Some(Script::Devanagari) => Ok(Self::Hindi),
            Some(Script::Bengali) => Ok(Self::Bengali),
            None | Some(Script::Latin) => Self::of_latin(&sample),
            Some(script) => Err(match whatlang::detect(&sample).filter(|guess| guess.is_reliable()) {
                Some(guess) => guess.lang().eng_name().into(),
                None => format!("{} script", script.name()),
            }),
        }
    }

    fn of_latin(sample: &str) -> Result<Self, String> {
        // Names and figures belong to no language.
        let words: Vec<_> =
            sample.split_whitespace().filter(|word| word.starts_with(char::is_lowercase)).collect();
        let english = words.iter().filter(|word| ENGLISH_WORDS.contains(word)).count();
        let distinct = HashSet::<_>::from_iter(&words).len();
        if words.len() < FEWEST_LATIN_WORDS || distinct < FEWEST_DISTINCT_WORDS || 20 * english >= words.len()
        {
            return Ok(Self::English);
        }
        let words = words.join(" ");
        let Some(guess) = whatlang::detect_lang(&words).filter(|&guess| guess != Lang::Eng) else {
            return Ok(Self::English);
        };
        // Against English alone: being unsure between Spanish and Portuguese is no reason to go on.
        let duel = whatlang::Detector::with_allowlist(vec![guess, Lang::Eng]).detect(&words);
        match duel.filter(|winner| winner.lang() != Lang::Eng && winner.is_reliable()) {
            Some(_) => Err(guess.eng_name().into()),
            None => Ok(Self::English),
        }
    }
}

fn sample(prose: &str) -> String {
    if prose.len() <= STRETCHES * STRETCH_BYTES {
        return prose.into();
    }
    let stretch = |index| {
        let start = index * (prose.len() / STRETCHES);
        &prose[prose.floor_char_boundary(start)..prose.floor_char_boundary(start + STRETCH_BYTES)]
    };
    (0..STRETCHES).map(stretch).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRENCH: &str = "Un séisme a frappé le sud du pays mardi matin, faisant au moins quatorze morts et \
        des dizaines de blessés, selon les autorités. Les secours cherchent encore des survivants dans les \
        décombres, tandis que les habitants passent la nuit dehors par peur des répliques.";

    #[test]
    fn a_script_chooses_its_language_at_any_length() {
        assert_eq!(Language::of("भूकंप"), Ok(Language::Hindi));
        assert_eq!(Language::of("ঢাকায় বন্যা, 2 dead"), Ok(Language::Bengali));
        assert_eq!(Language::of("Взрыв"), Err("Cyrillic script".into()));
    }

    #[test]
    fn latin_text_is_refused_only_when_long_and_foreign() {
        assert_eq!(Language::of(FRENCH), Err("French".into()));
        for text in ["Un séisme a frappé.", "", "é 😀 ✔✔ ㈱㈱㈱", "Modi said भारत would help the victims."]
        {
            assert_eq!(Language::of(text), Ok(Language::English), "{text}");
        }
        let names = "José Álvarez, María Gutiérrez and Joaquín de la Peña died. ".repeat(40);
        assert_eq!(Language::of(&names), Ok(Language::English));
        assert_eq!(Language::of(&"pad ".repeat(500)), Ok(Language::English));
    }
}
