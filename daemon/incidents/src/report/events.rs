//! Which of a document's events are incidents.

use std::collections::HashSet;

use eventlens_events::ontology::type_matches;
use eventlens_events::{Event, Frame, FrameRoles, FrameValue, Mention, Modality};
use eventlens_facts::{toll_of, weekday_in};
use eventlens_formats::Extraction;

/// An event that scores less is not worth a row of its own.
const LEAST_SCORE: f32 = 0.6;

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

/// The events that took place somewhere on some day. A document with a frame mentions its incident again and
/// again, and earlier ones as background, so there only the types that no frame can have count.
pub fn as_frames(extraction: &Extraction) -> Vec<Frame> {
    let mut seen = HashSet::new();
    let events = extraction.events.iter().filter(|event| is_real(event) && event.score >= LEAST_SCORE);
    let frames = events.filter_map(|event| {
        let framed = subtype_in(&FRAMED, event).filter(|_| extraction.frames.is_empty());
        let subtype = subtype_in(&UNFRAMED, event).or(framed)?;
        let (time, place) = (value_of(event, &["time"])?, value_of(event, &["place"])?);
        let weekday = weekday_in(&time.value);
        (event.date.is_some() || weekday.is_some()).then_some(())?;
        seen.insert((super::kind_of(subtype), event.date.clone(), weekday.filter(|_| event.date.is_none())))
            .then_some(())?;
        let casualties = value_of(event, &VICTIMS)
            .map(|it| FrameValue { toll: toll_of(&it.evidence, &extraction.document), ..it });
        let roles = FrameRoles {
            time: Some(FrameValue { date: event.date.clone(), ..time }),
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
    let evidence: Vec<Mention> = arguments.map(|argument| argument.mention.clone()).collect();
    let value = Vec::from_iter(evidence.iter().map(|it| &*it.text)).join(", ");
    (!evidence.is_empty()).then(|| FrameValue { value, evidence, ..FrameValue::default() })
}

/// The table's names for the types of `news` that a filter means.
pub(crate) fn frame_name(filter: &str) -> impl Iterator<Item = &'static str> {
    FRAMED.iter().chain(&UNFRAMED).filter(move |it| type_matches(filter, it.0)).map(|it| it.1)
}
