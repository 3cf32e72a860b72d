//! Whether "Tuesday" or "कल" lies behind the writer or ahead.

use crate::lists;
use crate::words::{Word, at, before};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tense {
    Past,
    Future,
}

lists! {
    WILL = "will 'll shall wo would upcoming forthcoming";
    PRESENT = "is are 's 're am";
    /// These look ahead after "is", or before "for".
    DUE = "due set expected scheduled slated planned planning likely forecast going to";
    WAS = "was were had did said told announced denied reported added confirmed died killed warned";
    INDIC_FUTURE = "*ेगा *ेगी *ेंगे *ेंगी *एगा *एगी *एंगे *एंगी होगा होगी होंगे होंगी *বেন হবে করবে যাবে আসবে চলবে থাকবে দেবে \
        নেবে বসবে পড়বে";
    INDIC_PAST = "था थी थे हुआ हुई हुए गया गई गयी गए गये कहा बताया किया दिया ली दी आया *ছে *ছেন *ছিল *লেন হল হয় হন যান বলেন \
        জানান করেন করে";
}

/// `time` is the place of the time's first word in its sentence, and `end` that after the time and the trigger.
pub(crate) fn tense(sentence: &[Word], time: usize, end: usize) -> Option<Tense> {
    // English puts its verb before the time, and Hindi and Bengali put it after.
    let english = (0..end)
        .rev()
        .find_map(|place| english(sentence, place).filter(|_| !is_aside(sentence, place, time)));
    let indic = || {
        sentence[time..].iter().filter(|word| !word.text.is_ascii()).find_map(|word| match &word.text {
            word if INDIC_FUTURE.has(word) => Some(Tense::Future),
            word => INDIC_PAST.has(word).then_some(Tense::Past),
        })
    };
    // "On Tuesday, the court will rule."
    let fronted =
        || (end..sentence.len()).find_map(|place| self::english(sentence, place)).filter(|_| time <= 1);
    english.or_else(indic).or_else(fronted)
}

/// Whether a word is in a clause such as ", who will not give names," which ends before the time.
fn is_aside(words: &[Word], place: usize, time: usize) -> bool {
    let is_comma = |&it: &usize| at(words, it) == ",";
    let opens = (0..place).rfind(is_comma).is_some_and(|it| matches!(at(words, it + 1), "who" | "which"));
    opens && (place..time).any(|it| is_comma(&it))
}

fn english(words: &[Word], place: usize) -> Option<Tense> {
    let (last, word) = (before(words, place, 1), at(words, place));
    let is_due = DUE.has(word) && (PRESENT.has(last) || at(words, place + 1) == "for" && !WAS.has(last));
    match word {
        "would" if matches!(at(words, place + 1), "later" | "not") => None,
        "plans" if at(words, place + 1) == "to" => Some(Tense::Future),
        _ if WILL.has(word) || is_due => Some(Tense::Future),
        _ => (WAS.has(word) && last != "be").then_some(Tense::Past),
    }
}
