//! A labelled text as tokens in sentences, whichever format it came from.

use std::collections::BTreeSet;
use std::ops::Range;

use eventlens_events::corpus::{LabelledArgument, LabelledDocument};
use eventlens_events::text::Offsets;
use eventlens_events::{CharSpan, Document, Modality};

eventlens_events::span_type! {
    /// A run of a [`Passage`]'s tokens.
    TokenSpan
}

/// As in RAMS, an event's surroundings are this many sentences on each side of its own.
const NEAR: usize = 2;

/// A document of more sentences is not copied whole for each of its arguments.
const MOST_SENTENCES: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub(crate) tokens: Vec<Token>,
    pub(crate) sentence_starts: Vec<usize>,
    pub events: Vec<PassageEvent>,
    /// Entity mentions, with their type as the role.
    pub entities: Vec<Label>,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    /// What stands between it and the token before.
    pub gap: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct PassageEvent {
    /// Its place among the events of the original document.
    pub index: usize,
    pub event_type: String,
    pub modality: Option<Modality>,
    pub trigger: TokenSpan,
    /// `None` where arguments are not labelled.
    pub arguments: Option<Vec<Label>>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub role: String,
    pub span: TokenSpan,
}

/// One argument of one of a passage's events.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub event: usize,
    pub argument: usize,
}

impl PassageEvent {
    pub fn labels(&self) -> std::slice::Iter<'_, Label> {
        self.arguments.as_deref().unwrap_or_default().iter()
    }

    pub(crate) fn spans(&self) -> impl Iterator<Item = TokenSpan> {
        self.labels().map(|label| label.span).chain([self.trigger])
    }
}

impl Passage {
    /// With the corpus's own tokens and sentences, where it has them.
    pub fn new(labelled: &LabelledDocument) -> Self {
        let LabelledDocument { text, layout, events, entities, .. } = labelled;
        let (mut places, mut sentence_starts) = (layout.tokens.clone(), layout.sentence_starts.clone());
        if sentence_starts.is_empty() {
            let document = Document::new(text.as_str());
            if places.is_empty() {
                places = words_cut_at_labels(&document, labelled);
            }
            let starts =
                document.sentences().iter().map(|it| document.chars_of_bytes(document.words()[it.start]));
            let starts = starts.map(|word| places.partition_point(|token| token.end <= word.start));
            sentence_starts = Vec::from_iter(BTreeSet::from_iter(starts.skip(1).chain([0])));
        }
        let label =
            |it: &LabelledArgument| Some(Label { role: it.role.clone(), span: tokens_at(&places, it.span)? });
        let events = events.iter().enumerate().filter_map(|(index, event)| {
            Some(PassageEvent {
                index,
                event_type: event.event_type.clone(),
                modality: event.modality,
                trigger: tokens_at(&places, event.trigger)?,
                arguments: event.arguments.as_ref().map(|all| all.iter().filter_map(label).collect()),
            })
        });
        let offsets = Offsets::new(text);
        let byte = |char| offsets.byte_at(text, char).unwrap_or(text.len());
        let mut end = places.first().map_or(0, |first| byte(first.start));
        let tokens = places.iter().map(|place| {
            let (gap, start) = (std::mem::replace(&mut end, byte(place.end)), byte(place.start));
            Token { gap: text[gap..start].into(), text: text[start..end].into() }
        });
        Self {
            tokens: tokens.collect(),
            sentence_starts,
            events: events.collect(),
            entities: entities.iter().filter_map(label).collect(),
        }
    }

    pub fn whole(&self) -> TokenSpan {
        TokenSpan::new(0, self.tokens.len())
    }

    /// Some tokens with their own spacing.
    pub fn quote(&self, span: TokenSpan) -> String {
        let parts = self.tokens[span.range()].iter().flat_map(|token| [&*token.gap, &token.text]);
        parts.skip(1).collect()
    }

    /// Where each token is in the quote of the whole, if that starts at `start`.
    pub(crate) fn places(&self, start: usize) -> Vec<CharSpan> {
        let mut end = start;
        let place = |(index, token): (usize, &Token)| {
            let start = end + if index == 0 { 0 } else { token.gap.chars().count() };
            end = start + token.text.chars().count();
            CharSpan::new(start, end)
        };
        self.tokens.iter().enumerate().map(place).collect()
    }

    pub fn sentences(&self) -> impl ExactSizeIterator<Item = TokenSpan> {
        (0..self.sentence_starts.len()).map(|index| self.sentence(index))
    }

    pub fn sentence_of(&self, token: usize) -> usize {
        self.sentence_starts.partition_point(|&start| start <= token) - 1
    }

    pub(crate) fn sentence(&self, index: usize) -> TokenSpan {
        TokenSpan::new(self.boundary(index), self.boundary(index + 1))
    }

    /// The token at which a sentence starts, or the end of the passage.
    pub(crate) fn boundary(&self, sentence: usize) -> usize {
        self.sentence_starts.get(sentence).copied().unwrap_or(self.tokens.len())
    }

    /// The sentences round an event's trigger.
    pub(crate) fn near(&self, event: usize) -> Range<usize> {
        let own = self.sentence_of(self.events[event].trigger.start);
        own.saturating_sub(NEAR)..self.sentence_starts.len().min(own + NEAR + 1)
    }

    pub(crate) fn is_long(&self) -> bool {
        self.sentence_starts.len() > MOST_SENTENCES
    }

    pub fn label(&self, Slot { event, argument }: Slot) -> &Label {
        &self.events[event].labels().as_slice()[argument]
    }

    pub(crate) fn relabel(&mut self, slot: Slot, span: TokenSpan) {
        if let Some(arguments) = &mut self.events[slot.event].arguments {
            arguments[slot.argument].span = span;
        }
    }

    /// A copy for one event: all of a short passage, and of a long one the sentences that are near the
    /// trigger or reach to an argument or to `also`. Gives the event's place in it, and its first token's in this.
    pub(crate) fn excerpt(&self, event: usize, also: Option<TokenSpan>) -> (Self, usize, usize) {
        if !self.is_long() {
            return (self.clone(), event, 0);
        }
        let sentences = self.events[event].spans().chain(also).fold(self.near(event), |all, span| {
            all.start.min(self.sentence_of(span.start))..all.end.max(self.sentence_of(span.end - 1) + 1)
        });
        let kept = TokenSpan::new(self.boundary(sentences.start), self.boundary(sentences.end));
        let within = |span: TokenSpan| {
            kept.covers(span).then(|| TokenSpan::new(span.start - kept.start, span.end - kept.start))
        };
        let label = |it: &Label| within(it.span).map(|span| Label { span, role: it.role.clone() });
        let events = self.events.iter().filter_map(|event| {
            let trigger = within(event.trigger)?;
            // An event that loses an argument keeps only its trigger, or it would teach "no answer".
            let arguments = event.arguments.as_ref().and_then(|all| all.iter().map(label).collect());
            Some(PassageEvent { trigger, arguments, event_type: event.event_type.clone(), ..*event })
        });
        let excerpt = Self {
            tokens: self.tokens[kept.range()].into(),
            sentence_starts: self.sentence_starts[sentences].iter().map(|start| start - kept.start).collect(),
            events: events.collect(),
            entities: self.entities.iter().filter_map(label).collect(),
        };
        (excerpt, self.events[..event].iter().filter(|it| kept.covers(it.trigger)).count(), kept.start)
    }

    pub(crate) fn spans_mut(&mut self) -> impl Iterator<Item = &mut TokenSpan> {
        let events = self.events.iter_mut().flat_map(|event| {
            event.arguments.iter_mut().flatten().map(|label| &mut label.span).chain([&mut event.trigger])
        });
        events.chain(self.entities.iter_mut().map(|label| &mut label.span))
    }
}

/// The tokens that a span touches.
pub(crate) fn tokens_at(places: &[CharSpan], span: CharSpan) -> Option<TokenSpan> {
    let start = places.partition_point(|token| token.end <= span.start);
    let end = places.partition_point(|token| token.start < span.end);
    (start < end).then_some(TokenSpan::new(start, end))
}

/// A label in raw text may start or end inside a word.
fn words_cut_at_labels(document: &Document, labelled: &LabelledDocument) -> Vec<CharSpan> {
    let arguments = labelled.events.iter().flat_map(|event| event.arguments.iter().flatten());
    let spans = arguments
        .chain(&labelled.entities)
        .map(|it| it.span)
        .chain(labelled.events.iter().map(|it| it.trigger));
    let cuts = BTreeSet::from_iter(spans.flat_map(|span| [span.start, span.end]));
    let mut places = Vec::new();
    for CharSpan { mut start, end } in document.words().iter().map(|&word| document.chars_of_bytes(word)) {
        for &cut in cuts.range(start + 1..end).chain([&end]) {
            places.push(CharSpan::new(std::mem::replace(&mut start, cut), cut));
        }
    }
    places
}
