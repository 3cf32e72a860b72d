//! Finds a passage's triggers and arguments again in a text that says the same in other words.

use std::cmp::Reverse;
use std::collections::HashMap;

use eventlens_events::Document;
use eventlens_events::corpus::LabelledDocument;

use crate::{Augmented, Label, Passage, PassageEvent, TokenSpan};

/// How many tokens on each side tell two occurrences of the same words apart.
const CONTEXT: usize = 4;

pub enum Rewording {
    /// One text for each sentence of the passage. A label is looked for in its own.
    Sentences(Vec<String>),
    Whole(String),
}

/// A passage with its tokens in a form that ignores case, spacing and kinds of quotes.
struct Plain<'p> {
    passage: &'p Passage,
    tokens: Vec<String>,
}

impl Passage {
    /// The part of this passage that is rewritten for one event, and that event's place in it.
    pub fn story(&self, event: usize) -> (Self, usize) {
        let (story, event, _) = self.excerpt(event, None);
        (story, event)
    }

    /// The prompt of section 4.1.2 of the paper, after the story.
    pub fn rewrite_prompt(&self, event: usize) -> String {
        let event = &self.events[event];
        let arguments = Vec::from_iter(event.labels().map(|label| self.quote(label.span))).join(", ");
        let arguments =
            if arguments.is_empty() { arguments } else { format!(" and event arguments {arguments}") };
        format!(
            "{}\n\nRewrite the story like a newspaper article in {} sentences. Include the event triggering word \
             {}{arguments} in the generated article.",
            self.quote(self.whole()),
            self.sentences().len(),
            self.quote(event.trigger),
        )
    }

    /// The new text as a passage, if some event is in it whole: its trigger and every argument. With
    /// `only`, that must be this event, and no other is counted. An event that has lost an argument
    /// keeps just its trigger, since the text may still give the argument in other words.
    pub fn reworded(&self, rewording: &Rewording, only: Option<usize>) -> Augmented {
        let (mut new, parts) = rewording.passage();
        let (old, plain) = (Plain::new(self), Plain::new(&new));
        let mut starts = HashMap::<char, Vec<usize>>::new();
        for (index, token) in plain.tokens.iter().enumerate() {
            token.chars().next().into_iter().for_each(|first| starts.entry(first).or_default().push(index));
        }
        let find = |span: TokenSpan, trigger: Option<TokenSpan>| {
            let wanted = old.tokens[span.range()].concat();
            let part = if parts.len() == self.sentences().len() {
                let part = |token| parts[self.sentence_of(token)];
                TokenSpan::new(part(span.start).start, part(span.end - 1).end)
            } else {
                new.whole()
            };
            let starts = starts.get(&wanted.chars().next()?)?;
            let starts = starts[starts.partition_point(|&it| it < part.start)..]
                .iter()
                .take_while(|&&it| it < part.end);
            let found = starts.filter_map(|&start| plain.spelling_from(start, &wanted));
            let found = found.filter(|&it| !plain.crosses_sentences(it) || old.crosses_sentences(span));
            found.min_by_key(|&it| {
                (
                    Reverse(old.likeness(span, &plain, it)),
                    trigger.map(|trigger| trigger.start.abs_diff(it.start)),
                )
            })
        };
        let mut augmented = Augmented::default();
        let mut events = Vec::new();
        for (index, event) in self.events.iter().enumerate() {
            let trigger = find(event.trigger, None);
            let labels =
                event.labels().map(|it| Some(Label { role: it.role.clone(), span: find(it.span, trigger)? }));
            let labels = Vec::from_iter(labels);
            if only.is_none_or(|only| only == index) {
                labels.iter().for_each(|label| augmented.mapped.arguments.count(label.is_some()));
                augmented.mapped.events.count(trigger.is_some() && labels.iter().all(Option::is_some));
            }
            let arguments = event.arguments.as_ref().and_then(|_| labels.into_iter().collect());
            events.extend(trigger.map(|trigger| PassageEvent { trigger, arguments, ..event.clone() }));
        }
        let entities = self
            .entities
            .iter()
            .filter_map(|it| Some(Label { role: it.role.clone(), span: find(it.span, None)? }));
        let (entities, is_copy) = (entities.collect(), plain.tokens.concat() == old.tokens.concat());
        (new.events, new.entities) = (events, entities);
        augmented.passages.extend((augmented.mapped.events.mapped > 0 && !is_copy).then_some(new));
        augmented
    }
}

impl Rewording {
    /// With no labels yet. For sentences, also gives the tokens that each has become.
    fn passage(&self) -> (Passage, Vec<TokenSpan>) {
        let unlabelled =
            |text: &str| Passage::new(&LabelledDocument { text: text.into(), ..Default::default() });
        let sentences = match self {
            Self::Whole(text) => return (unlabelled(text), Vec::new()),
            Self::Sentences(sentences) => Vec::from_iter(sentences.iter().map(|it| it.trim())),
        };
        let (mut whole, mut parts) = (Passage::default(), Vec::new());
        for mut part in sentences.into_iter().map(unlabelled) {
            let start = whole.tokens.len();
            parts.push(part.whole().after(start));
            if let Some(first) = part.tokens.first_mut() {
                first.gap = " ".into();
                whole.sentence_starts.extend(part.sentence_starts.iter().map(|it| it + start));
                whole.tokens.extend(part.tokens);
            }
        }
        (whole, parts)
    }
}

impl<'p> Plain<'p> {
    fn new(passage: &'p Passage) -> Self {
        let plain = |text: &str| {
            if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                return text.to_ascii_lowercase();
            }
            let word = Document::new(text);
            String::from_iter((0..word.words().len()).map(|it| word.spelling(it).to_lowercase()))
        };
        Self { passage, tokens: passage.tokens.iter().map(|token| plain(&token.text)).collect() }
    }

    /// The tokens from `start` on that spell `wanted`, however they are split.
    fn spelling_from(&self, start: usize, mut wanted: &str) -> Option<TokenSpan> {
        let mut end = start;
        while !wanted.is_empty() {
            wanted = wanted.strip_prefix(self.tokens.get(end)?.as_str())?;
            end += 1;
        }
        Some(TokenSpan::new(start, end))
    }

    fn crosses_sentences(&self, span: TokenSpan) -> bool {
        self.passage.sentence_of(span.start) != self.passage.sentence_of(span.end - 1)
    }

    fn around(&self, span: TokenSpan) -> impl Iterator<Item = &String> + Clone {
        self.tokens[span.start.saturating_sub(CONTEXT)..span.start]
            .iter()
            .chain(self.tokens[span.end..].iter().take(CONTEXT))
    }

    /// How many of the tokens round a span here are round one in `other`.
    fn likeness(&self, span: TokenSpan, other: &Self, other_span: TokenSpan) -> usize {
        self.around(span).filter(|&token| other.around(other_span).any(|it| it == token)).count()
    }
}
