//! The one place where what the model found becomes a document's events and frames, for the index, for
//! buffers and for requests alike.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use eventlens_events::{ByteSpan, Event, Frame, Mistake, WordSpan};
use eventlens_extractor::{Grounded, Reading, key_of};
use eventlens_facts::date_events;
use eventlens_formats::Source;
use eventlens_plugin_api::{Code, Result};

use super::work::failure;
use crate::corrections::Corrected;
use crate::pipeline::complete_events;
use crate::watch::Settings;

/// How much of a very long sentence, on each side of the trigger, makes an event's id.
const WORDS_IN_ID: usize = 80;

pub struct Finding<'a, 'r> {
    pub settings: &'a Settings,
    /// The file that holds the document, if there is one.
    pub path: Option<&'a Path>,
    pub source: &'a Source,
    /// Its document has the whole text.
    pub reading: &'a Reading<'r>,
    /// Whether that document has only the words near the part.
    pub is_excerpt: bool,
    /// The stretch whose triggers were looked for, if that is not all of the text.
    pub part: Option<ByteSpan>,
}

/// Gives the final events and an id for each. Anything that changes events here must also change
/// [`Settings::recipe`] or migrate the index, so that stored results are made again.
pub fn finalise(finding: Finding, mut events: Vec<Event>) -> Result<(Vec<String>, Vec<Event>)> {
    if let Some(path) = finding.path {
        correct(&finding, path, &mut events).map_err(|mistake| Code::INVALID_PARAMS.because(mistake))?;
    }
    match finding.part {
        None => complete_events(&mut events, finding.reading.document(), finding.source),
        // Names and incidents depend on all that went before, and a part must not wait for that.
        Some(_) => date_events(&mut events, finding.reading.document(), finding.source.date),
    }
    Ok((ids(&finding, &events), events))
}

/// The frames of a whole document, in keeping with its final events.
pub fn frames(
    reading: &mut Reading,
    source: &Source,
    events: &[Event],
    settings: &Settings,
    path: Option<&Path>,
) -> Result<Vec<Frame>> {
    let mut frames = reading.frames(source.date, &Grounded).map_err(failure)?;
    if let Some(path) = path {
        let it = Corrected { path, source, document: reading.document() };
        let applied = settings.corrections.apply_to_frames(it, &settings.lens.ontology, events, &mut frames);
        applied.map_err(|mistake| Code::INVALID_PARAMS.because(mistake))?;
    }
    Ok(frames)
}

fn correct(finding: &Finding, path: &Path, events: &mut Vec<Event>) -> Result<(), Mistake> {
    let (Settings { corrections, lens, .. }, document) = (finding.settings, finding.reading.document());
    let (mut corrected, whole) = (Corrected { path, source: finding.source, document }, OnceCell::new());
    if finding.is_excerpt {
        if !corrections.may_concern(corrected)? {
            return Ok(());
        }
        // Only the whole text tells a corrected sentence from others like it.
        corrected.document = whole.get_or_init(|| finding.source.document(document.text().into()));
    }
    corrections.apply(corrected, &lens.ontology, events)?;
    if let Some(part) = finding.part.map(|part| document.chars_of_bytes(part)) {
        events.retain(|event| !event.corrected || part.range().contains(&event.trigger.start));
    }
    Ok(())
}

/// An id is made from the document's id, the type, the sentence and the trigger's place in it. Events
/// that share all of these are counted from the start of the text.
fn ids(finding: &Finding, events: &[Event]) -> Vec<String> {
    let document = finding.reading.document();
    let before_part = &document.text().as_bytes()[..finding.part.map_or(0, |part| part.start)];
    let mut counts = HashMap::new();
    let id = |event: &Event| {
        let quote = document.words_of_chars(event.trigger.span()).map(|WordSpan { start: word, .. }| {
            let sentence = document.sentence_of(word);
            let (start, end) = (word.saturating_sub(WORDS_IN_ID), word + WORDS_IN_ID);
            document.mention(WordSpan::new(sentence.start.max(start), sentence.end.min(end)))
        });
        let quote = quote.as_ref().unwrap_or(&event.trigger);
        let place = event.trigger.start.saturating_sub(quote.start);
        let key = key_of((&finding.source.id, &event.event_type, &quote.text, place));
        let earlier = || memchr::memmem::find_iter(before_part, &quote.text).count();
        let count = counts.entry(key).or_insert_with(earlier);
        *count += 1;
        format!("{:016x}", key_of((key, *count)) as u64)
    };
    events.iter().map(id).collect()
}
