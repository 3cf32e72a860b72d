//! Documents with their frames marked in the text, so that no model is needed.

use eventlens_events::{Frame, FrameRoles, FrameValue, Mention};
use eventlens_facts::complete_frame;
use eventlens_formats::{Extraction, Source};

/// "A [fire:blaze] [casualties:killed two] in [place:Lima]." A mark that names no role is a trigger with its
/// type. Each line of the text has a frame of its own. `date` may be empty.
pub fn extraction(path: &str, date: &str, marked: &str) -> Extraction {
    let (mut text, mut frames) = (String::new(), Vec::new());
    for line in marked.split_inclusive('\n') {
        let mut marks = Vec::new();
        for (index, part) in line.split(['[', ']']).enumerate() {
            let (name, words) = part.split_once(':').filter(|_| index % 2 == 1).unwrap_or(("", part));
            let start = text.chars().count();
            marks.push((name, Mention { text: words.into(), start, end: start + words.chars().count() }));
            text += words;
        }
        let value = |role: &str| {
            let evidence = Vec::from_iter(marks.iter().filter(|it| it.0 == role).map(|it| it.1.clone()));
            let value = Vec::from_iter(evidence.iter().map(|it| &*it.text)).join(", ");
            (!evidence.is_empty()).then(|| FrameValue { value, evidence, ..FrameValue::default() })
        };
        let trigger = marks.iter().find(|it| !it.0.is_empty() && !FrameRoles::NAMES.contains(&it.0));
        frames.extend(trigger.map(|(subtype, trigger)| Frame {
            frame_type: subtype.split('.').next().unwrap().into(),
            subtype: (*subtype).into(),
            score: 0.9,
            trigger: trigger.clone(),
            roles: FrameRoles::NAMES.map(value).into(),
        }));
    }
    let mut extraction =
        Extraction::new(Source { date: date.parse().ok(), ..Source::named(path) }, text, vec![], frames);
    let Extraction { source, document, frames, .. } = &mut extraction;
    frames.iter_mut().for_each(|frame| complete_frame(frame, document, source.date));
    extraction
}
