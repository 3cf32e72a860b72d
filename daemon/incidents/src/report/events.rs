//! Which of a document's events are incidents.

use std::collections::HashSet;

use eventlens_events::ontology::type_matches;
use eventlens_events::{Event, Frame, FrameRoles, FrameValue, Mention, Modality};
use eventlens_facts::{toll_of, weekday_in};
use eventlens_formats::Extraction;

/// An event that scores less is not worth a row of its own.
const LEAST_SCORE: f32 = 0.6;

/// An event this sure, among so many first words, is what its document is about.
const LEAD_SCORE: f32 = 0.75;
const LEAD_WORDS: usize = 140;

/// The types of `news` that frames tell of too, each with the frames' name for it.
const FRAMED: [(&str, &str); 13] = [
    ("conflict.attack", "terrorist_attack"),
    ("conflict.battle", "terrorist_attack.armed_conflict"),
    ("protest.unrest", "riots"),
    ("disaster.earthquake", "earthquake"),
    ("disaster.flood", "floods"),
    ("disaster.storm", "storm"),
    ("disaster.landslide", "land_slide"),
    ("disaster.volcano", "volcano"),
    ("disaster.fire", "fire"),
    ("disaster.epidemic", "epidemic"),
    ("disaster.other", "other_accident"),
    ("accident.crash", "transport_hazards"),
    ("accident.explosion", "fire.industrial_accident"),
];

const UNFRAMED: [(&str, &str); 3] = [
    ("protest.demonstration", "protest.demonstration"),
    ("protest.strike", "protest.strike"),
    ("crime.kidnap", "kidnapping"),
];

const ACTORS: [&str; 5] = ["attacker", "side", "protester", "striker", "kidnapper"];
const VICTIMS: [&str; 2] = ["casualties", "victim"];

fn subtype_in(types: &[(&str, &'static str)], event: &Event) -> Option<&'static str> {
    types.iter().find(|it| it.0 == event.event_type).map(|it| it.1)
}

fn is_real(event: &Event) -> bool {
    matches!(event.modality, None | Some(Modality::Actual))
}

/// Whether the document only denies, plans or fears what a frame tells of.
pub fn is_unreal(frame: &Frame, extraction: &Extraction) -> bool {
    let mut alike = extraction.events.iter().filter(|event| subtype_in(&FRAMED, event).is_some());
    let is_doubted = |event: &Event| {
        event.modality == Some(Modality::Other) && event.trigger.span().overlaps(frame.trigger.span())
    };
    let toll = frame.roles.casualties.as_ref().map(|it| &it.toll);
    let has_victims = toll.is_some_and(|toll| toll.dead.max(toll.injured).max(toll.missing) > Some(0));
    !has_victims && alike.clone().any(is_doubted) && !alike.any(is_real)
}

/// In a document with no frame, the disaster or attack that it leads with. That needs no day.
pub fn lead(Extraction { document, events, frames, .. }: &Extraction) -> Option<&Event> {
    let is_early = |event: &&Event| {
        document.words_of_chars(event.trigger.span()).is_some_and(|it| it.start < LEAD_WORDS)
    };
    let is_told =
        |event: &Event| value_of(event, &["place"]).and(value_of(event, &["time", "casualties"])).is_some();
    let mut sure = events.iter().take_while(is_early).filter(|it| is_real(it) && it.score >= LEAD_SCORE);
    sure.find(|it| frames.is_empty() && subtype_in(&FRAMED, it).is_some() && is_told(it))
}

/// The lead, and the events that took place somewhere on some day. A document with a frame mentions its incident
/// again and again, and earlier ones as background, so there only the types that no frame can have count.
pub fn as_frames(extraction: &Extraction) -> Vec<Frame> {
    let (lead, mut seen, mut incidents) = (lead(extraction), HashSet::new(), HashSet::new());
    let events = extraction.events.iter().filter(|event| is_real(event) && event.score >= LEAST_SCORE);
    let frames = lead.into_iter().chain(events).enumerate().filter_map(|(index, event)| {
        let framed = subtype_in(&FRAMED, event).filter(|_| extraction.frames.is_empty());
        let subtype = subtype_in(&UNFRAMED, event).or(framed)?;
        let (time, place) = (value_of(event, &["time"]), value_of(event, &["place"])?);
        let weekday = time.as_ref().and_then(|time| weekday_in(&time.value));
        (event.date.is_some() || weekday.is_some() || index == 0 && lead.is_some()).then_some(())?;
        let day = (super::kind_of(subtype), event.date.clone(), weekday.filter(|_| event.date.is_none()));
        (seen.insert(day) && event.incident.is_none_or(|it| incidents.insert(it))).then_some(())?;
        let casualties = value_of(event, &VICTIMS)
            .map(|it| FrameValue { toll: toll_of(&it.evidence, &extraction.document), ..it });
        let roles = FrameRoles {
            time: time.map(|time| FrameValue { date: event.date.clone(), ..time }),
            place: Some(place),
            participant: value_of(event, &ACTORS),
            casualties,
            ..FrameRoles::default()
        };
        let (frame_type, trigger) = (super::kind_of(subtype).into(), event.trigger.clone());
        Some(Frame { frame_type, subtype: subtype.into(), score: event.score, trigger, roles })
    });
    frames.collect()
}

fn value_of(event: &Event, roles: &[&str]) -> Option<FrameValue> {
    let arguments = event.arguments.iter().filter(|argument| roles.contains(&&*argument.role));
    let evidence: Vec<Mention> =
        arguments.map(|argument| argument.refers_to.as_ref().unwrap_or(&argument.mention).clone()).collect();
    let value = Vec::from_iter(evidence.iter().map(|it| &*it.text)).join(", ");
    (!evidence.is_empty()).then(|| FrameValue { value, evidence, ..FrameValue::default() })
}

/// The table's names for the types of `news` that a filter means.
pub(crate) fn frame_name(filter: &str) -> impl Iterator<Item = &'static str> {
    FRAMED.iter().chain(&UNFRAMED).filter(move |it| type_matches(filter, it.0)).map(|it| it.1)
}
