//! Causes that a sentence states outright. The model learns from few reasons, and misses many of these.

use eventlens_events::WordSpan;
use eventlens_facts::lists;
use eventlens_facts::words::Word;

const LONGEST: usize = 8;

lists! {
    CAUSED = "caused triggered sparked brought";
    /// The words of a cause stop before these.
    END = "in on at near when while which that who as but said says according officials police the is was were has have had \
        killed left";
    HINDI_CAUSE = "कारण चलते वजह";
    HINDI_END = "में ने को पर से और कि है हैं था थी इस इसके जिसके";
}

pub(crate) fn causes(sentence: &[Word]) -> impl Iterator<Item = WordSpan> {
    (1..sentence.len()).filter_map(|at| {
        let goes_on = |word: &&Word| word.text.starts_with(char::is_alphanumeric);
        let (from, count) = match (&*sentence[at - 1].text, &*sentence[at].text) {
            (verb, "by") if CAUSED.has(verb) => (at + 1, english(&sentence[at + 1..])),
            ("due" | "owing", "to") | ("because", "of") => (at + 1, english(&sentence[at + 1..])),
            ("lost" | "losing", "control") => (at - 1, 2 + of_what(&sentence[at + 1..])),
            ("के" | "की", word) if HINDI_CAUSE.has(word) => {
                let before = sentence[..at - 1].iter().rev().take(LONGEST / 2).take_while(goes_on);
                let count = before.take_while(|word| !HINDI_END.has(&word.text)).count();
                (at - 1 - count, count)
            }
            _ => return None,
        };
        (count > 0).then(|| WordSpan::new(sentence[from].span.start, sentence[from + count - 1].span.end))
    })
}

/// How many words make up the phrase that these start with.
fn english(words: &[Word]) -> usize {
    let goes_on = |(at, word): &(usize, &Word)| {
        word.text.starts_with(char::is_alphanumeric)
            && (!END.has(&word.text) || *at == 0 && word.text == "the")
    };
    words.iter().take(LONGEST).enumerate().take_while(goes_on).count()
}

/// "of the bus"
fn of_what(words: &[Word]) -> usize {
    if words.len() >= 3 && matches!(&*words[0].text, "of" | "over") { 3 } else { 0 }
}

#[cfg(test)]
mod tests {
    use eventlens_events::Document;
    use eventlens_facts::words::words;

    use super::*;

    fn check(text: &str, expected: &[&str]) {
        let document = Document::new(text);
        let sentence = words(&document, document.sentences()[0]);
        assert_eq!(Vec::from_iter(causes(&sentence).map(|it| document.quote(it))), expected);
    }

    #[test]
    fn a_cause_runs_to_the_end_of_its_phrase() {
        check("Cars collided due to dense fog on the ring road.", &["dense fog"]);
        check("The fire was caused by a faulty heater, police said.", &["a faulty heater"]);
        check("He lost control of the van and hit a wall.", &["lost control of the van"]);
        check("शहर में घने कोहरे के कारण बस पलट गई।", &["घने कोहरे"]);
        check("What it was due to", &[]);
    }
}
