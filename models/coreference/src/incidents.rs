//! Which of a document's events are mentions of one incident.

use std::collections::HashMap;

use eventlens_events::{Document, Event};

use crate::account::{Account, Reference};

/// A mention is compared with the first incident of its type and so many recent ones, and within each with the
/// first mention and so many recent ones. That keeps the work linear.
const RECENT_INCIDENTS: usize = 8;
const RECENT_MENTIONS: usize = 4;

/// The evidence that links a mention to an incident.
const ENOUGH: f32 = 0.95;

/// After so many sentences without a mention, a text has mostly moved on.
const FAR_SENTENCES: usize = 30;

struct Incident {
    id: usize,
    mentions: Vec<Account>,
}

/// Sets each event's `incident`. They are numbered from 0, in the order of the text. Events need their dates and
/// their pronouns' names first.
pub fn link_mentions(events: &mut [Event], document: &Document) {
    let mut in_order = Vec::from_iter(events);
    in_order.sort_by_key(|event| event.trigger.start);
    let (mut by_type, mut count) = (HashMap::<String, Vec<Incident>>::new(), 0);
    for event in in_order {
        let account = Account::of(event, document);
        let incidents = by_type.entry(event.event_type.clone()).or_default();
        let scored = first_and_recent(incidents, RECENT_INCIDENTS)
            .filter_map(|(index, incident)| Some((index, incident.evidence(&account, index == 0)?)));
        let best = scored.filter(|it| it.1 >= ENOUGH).max_by(|a, b| a.1.total_cmp(&b.1));
        let index = best.map_or(incidents.len(), |it| it.0);
        if index == incidents.len() {
            incidents.push(Incident { id: count, mentions: Vec::new() });
            count += 1;
        }
        event.incident = Some(incidents[index].id);
        incidents[index].mentions.push(account);
    }
}

fn first_and_recent<T>(all: &[T], recent: usize) -> impl Iterator<Item = (usize, &T)> {
    let indices = (0..all.len().min(1)).chain(all.len().saturating_sub(recent).max(1)..all.len());
    indices.map(|index| (index, &all[index]))
}

impl Incident {
    /// `None` where the text tells the two apart.
    fn evidence(&self, new: &Account, is_first: bool) -> Option<f32> {
        let earlier = || first_and_recent(&self.mentions, RECENT_MENTIONS).map(|it| it.1);
        let last = self.mentions.last()?;
        // "A gunfight broke out" and "Cyclone Idai" may each have two triggers.
        if new.follows(last) {
            return Some(f32::MAX);
        }
        let is_other =
            new.reference == Reference::Another && self.mentions[0].reference != Reference::Another;
        if is_other || earlier().any(|it| it.is_actual != new.is_actual || it.time_conflicts_with(new)) {
            return None;
        }
        let (roles, sentences) = (new.compare(earlier()), new.sentence - last.sentence);
        // The model fills the roles of "the blast" from whatever is near, so only names tell against it.
        let reference = match new.reference {
            Reference::Definite => 1.0,
            _ => -0.3 * roles.differing as f32 - 1.5 * roles.other_numbers as f32,
        };
        let when = |condition: bool, evidence: f32| if condition { evidence } else { 0.0 };
        Some(
            reference + roles.agreeing as f32 + 0.5 * roles.same_setting as f32
                - 1.5 * roles.other_names as f32
                + when(earlier().any(|it| it.trigger_stem == new.trigger_stem), 0.3)
                + when(is_first, 0.4)
                + when(sentences <= 1, 0.4)
                + when(sentences > FAR_SENTENCES, -1.0)
                + when(new.reference == Reference::Indefinite && last.sentence > 1, -0.3),
        )
    }
}
