//! Frames in words, and their ties to a document's events.

use std::collections::HashMap;

use eventlens_events::{Frame, FrameValue, Harm, Mention, Toll};

use crate::Extraction;
use crate::writers::printable;

/// The trigger, and then each role's evidence.
pub fn mentions(frame: &Frame) -> impl Iterator<Item = &Mention> {
    [&frame.trigger].into_iter().chain(filled(frame).flat_map(|(_, value)| &value.evidence))
}

/// The roles that have a value.
pub fn filled(frame: &Frame) -> impl Iterator<Item = (&'static str, &FrameValue)> {
    frame.roles.iter().filter_map(|(role, value)| Some((role, value?)))
}

/// The stated numbers, each with its name and whether it is a lower bound.
pub fn counts(toll: &Toll) -> impl Iterator<Item = (&'static str, u64, bool)> {
    let Toll { dead, injured, missing, at_least } = toll;
    [("dead", dead, Harm::Dead), ("injured", injured, Harm::Injured), ("missing", missing, Harm::Missing)]
        .into_iter()
        .filter_map(|(name, count, harm)| Some((name, (*count)?, at_least.contains(&harm))))
}

/// "2018-01-23", or "at least 37 dead, 4 injured".
pub fn facts(value: &FrameValue) -> Option<String> {
    let counts = counts(&value.toll)
        .map(|(name, count, is_bound)| format!("{}{count} {name}", if is_bound { "at least " } else { "" }));
    let facts = Vec::from_iter(value.date.clone().into_iter().chain(counts));
    (!facts.is_empty()).then(|| facts.join(", "))
}

/// "on Tuesday (2018-01-23)"
pub fn with_facts(value: &FrameValue) -> String {
    printable(&value.value) + &facts(value).map(|facts| format!(" ({facts})")).unwrap_or_default()
}

/// "earthquake · 2018-01-23 · in Lima · at least 37 dead"
pub fn summary(frame: &Frame) -> String {
    let values = [&frame.roles.time, &frame.roles.place, &frame.roles.casualties].into_iter().flatten();
    let values = values.map(|value| facts(value).unwrap_or_else(|| printable(&value.value)));
    Vec::from_iter([frame.subtype.clone()].into_iter().chain(values)).join(" · ")
}

impl Extraction {
    /// For each event, the index of the frame that draws on its sentence. Where several do, a trigger
    /// counts for more than evidence, and then the main frame for more than the others.
    pub fn frames_of_events(&self) -> Vec<Option<usize>> {
        let frames = || self.frames.iter().enumerate();
        let triggers = frames().map(|(index, frame)| (index, &frame.trigger));
        let all = frames().flat_map(|(index, frame)| mentions(frame).map(move |mention| (index, mention)));
        let mut by_sentence = HashMap::new();
        for (index, mention) in triggers.chain(all) {
            by_sentence.entry(self.quote_of(mention)).or_insert(index);
        }
        self.events.iter().map(|event| by_sentence.get(&self.quote_of(&event.trigger)).copied()).collect()
    }

    /// As [`Self::frames_of_events`], with each frame only at the first of its events.
    pub(crate) fn first_frames_of_events(&self) -> Vec<Option<usize>> {
        let mut is_met = vec![false; self.frames.len()];
        let first = |frame: Option<usize>| frame.filter(|&it| !std::mem::replace(&mut is_met[it], true));
        self.frames_of_events().into_iter().map(first).collect()
    }
}
