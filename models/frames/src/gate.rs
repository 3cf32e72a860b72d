//! Which parts of a document report a disaster or an attack, as against mentioning one.

use eventlens_events::{Document, Modality, WordSpan};

use crate::account::Role;
use crate::cues::{Subject, among};
use crate::items::{Break, breaks};
use crate::stories::tell;
use crate::{Account, Cue, Mentions};

/// A report says what happened within this many words.
const LEAD: usize = 60;

/// The incidents that a document reports, the main one first. `cues` are in the order of the text, and
/// `ask` gives the mentions among some words, for a type.
pub fn accounts<E>(
    document: &Document,
    cues: &[Cue],
    mut ask: impl FnMut(&str, WordSpan) -> Result<Mentions, E>,
) -> Result<Vec<Account>, E> {
    let mut accounts = Vec::new();
    for (item, subject) in reports(document, cues) {
        let mentions = ask(&subject.subtype, item)?;
        accounts.extend(tell(document, item, subject, cues, &mentions).into_iter().filter(has_particulars));
    }
    Ok(accounts)
}

/// The items whose leads name such an event.
fn reports(document: &Document, cues: &[Cue]) -> Vec<(WordSpan, Subject)> {
    let starts = [vec![(0, Break::Stated)], breaks(document)].concat();
    let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([document.words().len()]);
    let mut reports: Vec<(WordSpan, Subject)> = Vec::new();
    for (&(start, kind), end) in starts.iter().zip(ends) {
        match reports.last_mut().filter(|(open, _)| open.end == start && kind == Break::LaidOut) {
            Some((open, _)) => open.end = end,
            None => {
                let item = WordSpan::new(start, end);
                reports.extend(subject_of(document, item, cues).map(|subject| (item, subject)));
            }
        }
    }
    reports
}

fn subject_of(document: &Document, item: WordSpan, cues: &[Cue]) -> Option<Subject> {
    // An address is many words to the model, and one to a reader.
    let is_spaced =
        |word: &usize| *word > 0 && document.words()[word - 1].end < document.words()[*word].start;
    let end = item.range().filter(is_spaced).nth(LEAD).unwrap_or(item.end);
    let actual =
        among(cues, WordSpan::new(item.start, end)).iter().filter(|cue| cue.modality == Modality::Actual);
    let lead = Vec::from_iter(actual.cloned());
    let whole = Subject::of(&lead)?;
    // In a digest of single sentences, the first item is the main one.
    let mut sentences = lead.iter().map(|cue| among(&lead, document.sentence_of(cue.words.start)));
    Some(sentences.find_map(Subject::of).unwrap_or(whole))
}

/// A report says where, or who was hurt. Without either, its words must leave no doubt.
fn has_particulars(account: &Account) -> bool {
    let mut particulars =
        [Role::Place, Role::Casualties].into_iter().flat_map(|role| &account.mentions[role as usize]);
    account.score >= 0.9 || particulars.any(|mention| mention.score >= 0.1)
}
