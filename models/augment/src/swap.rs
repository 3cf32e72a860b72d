//! Puts an argument at a sentence boundary.

use eventlens_events::ontology::name_in_words;
use rand::prelude::*;

use crate::passage::Token;
use crate::{Augmented, Passage, Slot, TokenSpan};

/// Raw text has no other way to keep loose words out of the sentences beside them.
const PARAGRAPH_BREAK: &str = "\n\n";

impl Passage {
    /// The words leave their sentence, and stand as one of their own.
    pub fn swap_plain(&self, random: &mut impl Rng) -> Augmented {
        self.swap(random, |passage, slot, boundary| {
            let old = passage.label(slot).span;
            let (new, old) = passage.insert(boundary, passage.tokens[old.range()].into(), old);
            passage.spans_mut().filter(|span| **span == old).for_each(|span| *span = new);
            passage.remove(old);
        })
    }

    /// The words stay, and the label goes to their copy in a new sentence.
    pub fn swap_verbose(&self, random: &mut impl Rng) -> Augmented {
        self.swap(random, |passage, slot, boundary| {
            let (label, trigger) = (passage.label(slot).clone(), passage.events[slot.event].trigger);
            let words = |text: &str| {
                Vec::from_iter(text.split_whitespace().map(|it| Token { gap: " ".into(), text: it.into() }))
            };
            let copy = |span: TokenSpan| {
                let mut tokens = passage.tokens[span.range()].to_vec();
                tokens[0].gap = " ".into();
                tokens
            };
            let opening = [
                words(&format!("The {} of the event", name_in_words(&label.role))),
                copy(trigger),
                words("is"),
            ]
            .concat();
            let argument = TokenSpan::new(0, label.span.len()).after(opening.len());
            let full_stop = vec![Token { gap: String::new(), text: ".".into() }];
            let (new, _) =
                passage.insert(boundary, [opening, copy(label.span), full_stop].concat(), label.span);
            passage.relabel(slot, argument.after(new.start));
        })
    }

    fn swap(&self, random: &mut impl Rng, place: impl Fn(&mut Self, Slot, usize)) -> Augmented {
        self.for_each_inner_argument(|slot| {
            let (mut passage, event, _) = self.excerpt(slot.event, None);
            let slot = Slot { event, ..slot };
            if passage.overlaps_another(slot) {
                return None;
            }
            let near = passage.near(event);
            let is_free = |&sentence: &usize| {
                let at = passage.boundary(sentence);
                !passage.events.iter().flat_map(|it| it.spans()).any(|span| span.start < at && at < span.end)
            };
            let boundary = (near.start..=near.end).filter(is_free).choose(random)?;
            place(&mut passage, slot, boundary);
            Some(passage)
        })
    }

    /// Another event may have the very same argument.
    fn overlaps_another(&self, slot: Slot) -> bool {
        let own = self.label(slot).span;
        self.events.iter().enumerate().any(|(index, event)| {
            let mut labels = event.labels().enumerate().filter(|(_, label)| label.span.overlaps(own));
            event.trigger.overlaps(own)
                || labels.any(
                    |(argument, label)| {
                        if index == slot.event { argument != slot.argument } else { label.span != own }
                    },
                )
        })
    }

    /// Adds a sentence before the one at `sentence`. Gives its span, and where `watched` is afterwards.
    fn insert(
        &mut self,
        sentence: usize,
        mut tokens: Vec<Token>,
        watched: TokenSpan,
    ) -> (TokenSpan, TokenSpan) {
        let (at, count) = (self.boundary(sentence), tokens.len());
        let moved = |span: TokenSpan| if span.start >= at { span.after(count) } else { span };
        self.entities.retain(|it| it.span.end <= at || at <= it.span.start);
        self.spans_mut().for_each(|span| *span = moved(*span));
        self.sentence_starts[sentence..].iter_mut().for_each(|start| *start += count);
        self.sentence_starts.insert(sentence, at);
        [tokens.first_mut(), self.tokens.get_mut(at)]
            .into_iter()
            .flatten()
            .for_each(|it| it.gap = PARAGRAPH_BREAK.into());
        self.tokens.splice(at..at, tokens);
        (TokenSpan::new(at, at + count), moved(watched))
    }

    /// The tokens must be within one sentence, and not all of it.
    fn remove(&mut self, gone: TokenSpan) {
        self.entities.retain(|it| !it.span.overlaps(gone));
        for span in self.spans_mut().filter(|span| span.start >= gone.end) {
            *span = TokenSpan::new(span.start - gone.len(), span.end - gone.len());
        }
        let opens_sentence = self.sentence_starts.contains(&gone.start);
        self.sentence_starts
            .iter_mut()
            .filter(|start| **start >= gone.end)
            .for_each(|start| *start -= gone.len());
        let first = self.tokens.drain(gone.range()).next();
        if let Some((first, next)) = first.zip(self.tokens.get_mut(gone.start)) {
            let would_touch = next.gap.is_empty() && next.text.starts_with(char::is_alphanumeric);
            if opens_sentence || would_touch {
                next.gap = first.gap;
            }
        }
    }
}
