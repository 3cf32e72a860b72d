//! Moves an argument's label to a mention of the same entity in another sentence.

use std::cmp::Reverse;

use eventlens_coreference::{Chains, meaningfulness};
use eventlens_events::{CharSpan, Document};
use rand::prelude::*;

use crate::passage::tokens_at;
use crate::{Augmented, Passage, Slot, TokenSpan};

/// A mention, and how many sentences it is from the trigger.
#[derive(Clone, Copy)]
struct Candidate {
    chars: CharSpan,
    tokens: TokenSpan,
    distance: usize,
}

impl Passage {
    /// `document` is this passage's own text, which the chains point into.
    pub fn coref_random(&self, document: &Document, chains: &Chains, random: &mut impl Rng) -> Augmented {
        self.corefer(document, chains, |candidates| candidates.choose(random).copied())
    }

    /// Of equally meaningful mentions, takes the nearest.
    pub fn coref_meaningful(&self, document: &Document, chains: &Chains) -> Augmented {
        self.corefer(document, chains, |candidates| {
            candidates
                .iter()
                .copied()
                .min_by_key(|it| (Reverse(meaningfulness(document, it.chars)), it.distance))
        })
    }

    fn corefer(
        &self,
        document: &Document,
        chains: &Chains,
        mut choose: impl FnMut(&[Candidate]) -> Option<Candidate>,
    ) -> Augmented {
        let start = document.text().find(&self.quote(self.whole())).unwrap_or_default();
        let places = self.places(document.text()[..start].chars().count());
        self.for_each_inner_argument(|slot| {
            let (event, own) = (&self.events[slot.event], self.label(slot).span);
            let sentence = self.sentence_of(event.trigger.start);
            let chain = chains.of(document, CharSpan::new(places[own.start].start, places[own.end - 1].end));
            let candidates = chain.iter().filter_map(|&chars| {
                let tokens = tokens_at(&places, chars)?;
                let is_free =
                    !self.sentence(sentence).overlaps(tokens) && !event.spans().any(|it| it.overlaps(tokens));
                is_free.then(|| Candidate {
                    chars,
                    tokens,
                    distance: self.sentence_of(tokens.start).abs_diff(sentence),
                })
            });
            let mut candidates = Vec::from_iter(candidates);
            if self.is_long() {
                let nearest = candidates.iter().map(|it| it.distance).min()?;
                let near = self.near(slot.event);
                candidates
                    .retain(|it| it.distance == nearest || near.contains(&self.sentence_of(it.tokens.start)));
            }
            let chosen = choose(&candidates)?.tokens;
            let (mut passage, event, start) = self.excerpt(slot.event, Some(chosen));
            passage.relabel(Slot { event, ..slot }, TokenSpan::new(chosen.start - start, chosen.end - start));
            Some(passage)
        })
    }
}
