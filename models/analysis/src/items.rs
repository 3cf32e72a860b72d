//! Gold and predicted arguments in one form.

use std::collections::{BTreeMap, HashSet};

use eventlens_events::corpus::LabelledDocument;
use eventlens_events::score::Tally;
use eventlens_events::{CharSpan, Document};

use crate::Found;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventKey<'a> {
    pub document: usize,
    pub trigger: CharSpan,
    pub event_type: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item<'a> {
    pub event: EventKey<'a>,
    pub role: &'a str,
    pub span: CharSpan,
}

#[derive(Default)]
pub struct Items<'a> {
    pub gold: Vec<Item<'a>>,
    pub predicted: Vec<Item<'a>>,
}

impl<'a> Items<'a> {
    /// Leaves out what was predicted for an event whose arguments are not labelled.
    pub fn new(documents: &'a [LabelledDocument], found: &'a Found) -> Self {
        let mut items = Self::default();
        for (document, (labelled, found)) in documents.iter().zip(found).enumerate() {
            let unlabelled = labelled.events.iter().filter(|event| event.arguments.is_none());
            let unlabelled = HashSet::<_>::from_iter(unlabelled.map(|event| event.trigger));
            for gold in &labelled.events {
                let event = EventKey { document, trigger: gold.trigger, event_type: &gold.event_type };
                items.gold.extend(gold.arguments.iter().flatten().map(|it| Item {
                    event,
                    role: &it.role,
                    span: it.span,
                }));
            }
            for found in found.iter().filter(|event| !unlabelled.contains(&event.trigger.span())) {
                let event =
                    EventKey { document, trigger: found.trigger.span(), event_type: &found.event_type };
                items.predicted.extend(found.arguments.iter().map(|it| Item {
                    event,
                    role: &it.role,
                    span: it.mention.span(),
                }));
            }
        }
        items
    }

    pub fn tally(&self) -> Tally {
        Tally::compare(&self.gold, &self.predicted)
    }

    pub fn grouped<K: Ord>(&self, key: impl Fn(&Item<'a>) -> K) -> BTreeMap<K, Self> {
        let mut groups = BTreeMap::<K, Self>::new();
        self.gold.iter().for_each(|item| groups.entry(key(item)).or_default().gold.push(*item));
        self.predicted.iter().for_each(|item| groups.entry(key(item)).or_default().predicted.push(*item));
        groups
    }

    /// Takes out each gold item that has a predicted one to go with it, and gives the pairs.
    pub fn take_pairs(&mut self, go_together: impl Fn(&Item, &Item) -> bool) -> Vec<(Item<'a>, Item<'a>)> {
        let mut pairs = Vec::new();
        self.gold.retain(|gold| {
            let at = self.predicted.iter().position(|predicted| go_together(gold, predicted));
            pairs.extend(at.map(|at| (*gold, self.predicted.remove(at))));
            at.is_none()
        });
        pairs
    }
}

/// The character at which each sentence starts: by the corpus's own breaks, where it has them.
pub fn sentence_starts(LabelledDocument { layout, .. }: &LabelledDocument, text: &Document) -> Vec<usize> {
    if layout.sentence_starts.is_empty() {
        text.sentences().iter().map(|it| text.chars_of_bytes(text.words()[it.start]).start).collect()
    } else {
        layout.sentence_starts.iter().map(|&token| layout.tokens[token].start).collect()
    }
}
