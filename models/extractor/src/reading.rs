//! One document on its way through the model. Of a long one, only the states near the current passages
//! are kept, so a document of any length needs the same room for them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use eventlens_events::{Argument, Document, Event, GivenTrigger, WordSpan};
use eventlens_network::decode::{self, Answer, Trigger};
use eventlens_network::files::Array;
use eventlens_network::input::{Questions, Row, Text, Window};
use eventlens_network::layers::{SpanScores, TriggerScores};
use eventlens_network::scoring::Thresholds;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::frames::{Notes, OPENING};
use crate::host::{Alone, Host, Key, States, key_of};
use crate::{Error, Extractor, Result, Schema};

/// How many passages, or given triggers, are worked on side by side.
pub(crate) const AT_ONCE: usize = 16;

/// A text of no more passages than this keeps all its states.
const MOST_KEPT: usize = 24;

/// A trigger's words, and its type's index.
type Asked = (WordSpan, usize);

/// Each with its role's index.
pub(crate) type Answers = Vec<(usize, Answer)>;

type Scores = Arc<SpanScores<Array>>;

pub(crate) struct PassageStates {
    pieces: States,
    /// Made when triggers are first wanted. Events and frames both use them.
    words: OnceLock<Array>,
}

impl From<States> for PassageStates {
    fn from(pieces: States) -> Self {
        Self { pieces, words: OnceLock::new() }
    }
}

pub struct Reading<'a> {
    pub(crate) extractor: &'a Extractor,
    document: &'a Document,
    schema: &'a Schema,
    host: &'a dyn Host,
    text: Text,
    /// By passage.
    pub(crate) keys: Vec<Key>,
    pub(crate) states: BTreeMap<usize, PassageStates>,
    pub(crate) notes: BTreeMap<usize, Notes>,
    opening_scores: Mutex<BTreeMap<Key, Scores>>,
}

impl<'a> Reading<'a> {
    pub fn new(extractor: &'a Extractor, document: &'a Document, schema: &'a Schema) -> Result<Self> {
        let text = Text::new(document, &extractor.vocabulary)?;
        let keys = (0..text.passages().len()).map(|it| key_of((extractor.key, text.passage(it)))).collect();
        let (states, notes, opening_scores) = Default::default();
        Ok(Self { extractor, document, schema, host: &Alone, text, keys, states, notes, opening_scores })
    }

    pub fn hosted_by(self, host: &'a dyn Host) -> Self {
        Self { host, ..self }
    }

    pub fn document(&self) -> &'a Document {
        self.document
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The events whose triggers start at these words. They do not depend on what else was asked for.
    pub fn events_among(&mut self, words: WordSpan) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        for chunk in Vec::from_iter(self.text.passages_over(words)).chunks(AT_ONCE) {
            self.forget_all_but_near(self.text.passages()[chunk[0]].start)?;
            let mut triggers = self.triggers_of_all(chunk)?;
            triggers.retain(|trigger| words.range().contains(&trigger.words.start));
            let arguments =
                self.arguments_of_all(&Vec::from_iter(triggers.iter().map(|it| (it.words, it.event_type))))?;
            events.extend(triggers.iter().zip(arguments).map(|(trigger, arguments)| Event {
                event_type: self.schema.ontology().types[trigger.event_type].name.clone(),
                score: self.schema.scorings[trigger.event_type].triggers.score(trigger.score),
                trigger: self.document.mention(trigger.words),
                modality: Some(trigger.modality),
                arguments,
                date: None,
                incident: None,
                corrected: false,
            }));
        }
        Ok(events)
    }

    /// One event for each given trigger, in the same order.
    pub fn events_of(&mut self, given: &[GivenTrigger]) -> Result<Vec<Event>> {
        let (mut events, mut waiting) = (Vec::new(), Vec::new());
        for (index, GivenTrigger { event_type, span }) in given.iter().enumerate() {
            let place = self.document.bytes_of_chars(*span).zip(self.document.words_of_chars(*span));
            let (bytes, words) = place.ok_or(Error::NoSuchTrigger(*span))?;
            waiting.push(((words, self.schema.ontology().type_index(event_type)?), index));
            let trigger = self.document.mention_of_bytes(bytes);
            events.push(Event {
                event_type: event_type.clone(),
                score: 1.0,
                trigger,
                modality: None,
                arguments: vec![],
                date: None,
                incident: None,
                corrected: false,
            });
        }
        waiting.sort();
        for chunk in waiting.chunks(AT_ONCE) {
            let (triggers, indices): (Vec<_>, Vec<_>) = chunk.iter().copied().unzip();
            self.forget_all_but_near(triggers[0].0.start)?;
            for (index, arguments) in indices.into_iter().zip(self.arguments_of_all(&triggers)?) {
                events[index].arguments = arguments;
            }
        }
        Ok(events)
    }

    pub(crate) fn is_long(&self) -> bool {
        self.keys.len() > MOST_KEPT
    }

    pub(crate) fn forget_all_but_near(&mut self, word: usize) -> Result<()> {
        if self.is_long() {
            let near = self.text.passages_over(self.window_words(WordSpan::new(word, word + 1)));
            self.note(self.states.keys().copied().filter(|passage| !near.contains(passage)).collect())?;
            self.states.retain(|passage, _| near.contains(passage));
        }
        Ok(())
    }

    pub(crate) fn window_words(&self, trigger: WordSpan) -> WordSpan {
        Window::words_around(trigger, &self.text, self.extractor.manifest.design)
    }

    /// One pass for each input.
    fn passes<I: Sync, T: Send + Sync>(
        &self,
        inputs: &[I],
        pass: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let outputs = Vec::from_iter(inputs.iter().map(|_| OnceLock::new()));
        self.host.run(inputs.len(), &|index| {
            outputs[index].set(pass(&inputs[index])?).ok();
            Ok(())
        })?;
        outputs.into_iter().map(|output| output.into_inner().ok_or(Error::Cancelled)).collect()
    }

    /// A result for each input: the one that the host has under its key, or else a new one. `needs`
    /// names the passages whose states a new one is made from.
    pub(crate) fn recall_or_find<I: Copy + Sync, T: Serialize + DeserializeOwned + Send + Sync>(
        &mut self,
        inputs: &[I],
        key: impl Fn(&Self, I) -> Key,
        needs: impl Fn(&Self, I) -> std::ops::Range<usize>,
        find: impl Fn(&Self, I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut unknown = Vec::new();
        let recall = |&input: &I| {
            let key = key(self, input);
            let known = self.host.recall(key).and_then(|known| serde_json::from_str(&known).ok());
            unknown.extend(known.is_none().then_some((input, key)));
            known
        };
        let known: Vec<Option<T>> = inputs.iter().map(recall).collect();
        self.read(unknown.iter().flat_map(|&(input, _)| needs(self, input)).collect())?;
        let found = self.passes(&unknown, |&(input, key)| {
            let found = find(self, input)?;
            serde_json::to_string(&found).iter().for_each(|found| self.host.remember(key, found));
            Ok(found)
        })?;
        let mut found = found.into_iter();
        Ok(known.into_iter().filter_map(|known| known.or_else(|| found.next())).collect())
    }

    pub(crate) fn read(&mut self, mut passages: BTreeSet<usize>) -> Result<()> {
        passages.retain(|passage| !self.states.contains_key(passage));
        let recall = |&passage: &usize| Some((passage, self.host.recall_states(self.keys[passage])?.into()));
        self.states.extend(Vec::from_iter(passages.iter().filter_map(recall)));
        passages.retain(|passage| !self.states.contains_key(passage));
        let states = self.passes(&Vec::from_iter(passages), |&passage| {
            let states = Arc::new(self.extractor.runtime.read(&self.text.passage(passage).pieces)?);
            self.host.remember_states(self.keys[passage], &states);
            Ok((passage, states.into()))
        })?;
        self.states.extend(states);
        Ok(())
    }

    /// The triggers in some passages, by their place in the document.
    fn triggers_of_all(&mut self, passages: &[usize]) -> Result<Vec<Trigger>> {
        let key = |this: &Self, passage: usize| key_of((this.keys[passage], this.schema.descriptions_key));
        let found = self.recall_or_find(passages, key, |_, passage| passage..passage + 1, Self::triggers)?;
        let in_document = |(&passage, triggers): (&usize, Vec<Trigger>)| {
            let start = self.text.passages()[passage].start;
            triggers.into_iter().map(move |it| Trigger { words: it.words.after(start), ..it })
        };
        Ok(passages.iter().zip(found).flat_map(in_document).collect())
    }

    fn triggers(&self, index: usize) -> Result<Vec<Trigger>> {
        let (passage, scores) = (self.text.passage(index), self.trigger_scores(index, self.schema)?);
        Ok(decode::triggers(&scores, &passage, |event_type| self.schema.scorings[event_type].thresholds))
    }

    /// Of a passage that has been read.
    pub(crate) fn trigger_scores(&self, index: usize, schema: &Schema) -> Result<TriggerScores<Array>> {
        let (runtime, states) = (&self.extractor.runtime, &self.states[&index]);
        let words = match states.words.get() {
            Some(words) => words,
            None => {
                let words = runtime.read_words(&self.text.passage(index), &states.pieces)?;
                states.words.get_or_init(|| words)
            }
        };
        runtime.find_triggers(words, &schema.descriptions)
    }

    fn arguments_of_all(&mut self, triggers: &[Asked]) -> Result<Vec<Vec<Argument>>> {
        let reached = |this: &Self, (words, _): Asked| this.text.passages_over(this.window_words(words));
        let key = |this: &Self, (words, event_type): Asked| {
            this.window_key(words, this.schema.type_keys[event_type])
        };
        let found = self.recall_or_find(triggers, key, reached, Self::answers)?;
        let arguments = |(&(trigger, event_type), answers): (&Asked, Answers)| {
            let roles = &self.schema.ontology().types[event_type].roles;
            Vec::from_iter(answers.into_iter().map(|(role, answer)| Argument {
                role: roles[role].name.clone(),
                mention: self.document.mention(answer.words.after(self.window_words(trigger).start)),
                score: self.schema.scorings[event_type].arguments.score(answer.score),
                refers_to: None,
            }))
        };
        Ok(triggers.iter().zip(found).map(arguments).collect())
    }

    /// A word's state depends on all of its passage, so the key holds each passage that the window reaches.
    pub(crate) fn window_key(&self, trigger: WordSpan, type_key: Key) -> Key {
        let (words, none) = (self.window_words(trigger), Questions::default());
        let Window { rows, distances, sentences, first_rows, last_rows, reach, .. } =
            Window::new(&self.text, words, Some(trigger), &none);
        let first_piece = rows.first().map(|(Row::Text { piece, .. } | Row::Question { piece })| piece);
        let layout = (first_piece, distances, sentences, first_rows, last_rows, reach);
        key_of((&self.keys[self.text.passages_over(words)], layout, type_key))
    }

    fn answers(&self, (trigger, event_type): Asked) -> Result<Answers> {
        self.ask(
            self.window_words(trigger),
            Some(trigger),
            (self.schema, event_type),
            self.schema.scorings[event_type].thresholds,
        )
    }

    /// Asks a type's questions of some words, whose passages have been read.
    pub(crate) fn ask(
        &self,
        words: WordSpan,
        trigger: Option<WordSpan>,
        (schema, event_type): (&Schema, usize),
        thresholds: Thresholds,
    ) -> Result<Answers> {
        if !self.extractor.manifest.design.asking.is_packed() {
            let roles = (&schema.ontology().types[event_type].roles[..], schema.ontology().spans);
            return self.extractor.ask_singly((self.document, &self.text), words, trigger, roles, thresholds);
        }
        let mut all = Vec::new();
        for (questions, question_states) in schema.questions(self.extractor, event_type)? {
            let window = Window::new(&self.text, words, trigger, questions);
            let scores = self.scores(&window, trigger, (questions, question_states))?;
            for (asked, &(role, _)) in questions.roles.iter().enumerate() {
                let mut answers = decode::answers(&scores, asked, &window.reach, thresholds);
                answers.sort_by_key(|answer| answer.words);
                all.extend(answers.into_iter().map(|answer| (role, answer)));
            }
        }
        Ok(all)
    }

    /// Those of the opening's events are kept, since a frame asks about its lead again with lower thresholds.
    fn scores(
        &self,
        window: &Window,
        trigger: Option<WordSpan>,
        (questions, question_states): (&Questions, &Array),
    ) -> Result<Scores> {
        let key = trigger.filter(|it| it.start < OPENING).map(|it| key_of((it, questions)));
        let kept = || self.opening_scores.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(scores) = key.and_then(|key| kept().get(&key).cloned()) {
            return Ok(scores);
        }
        let states = window.rows.iter().map(|&row| match row {
            Row::Text { passage, piece } => self.states[&passage].pieces.row(piece),
            Row::Question { piece } => question_states.row(piece),
        });
        let scores = Arc::new(self.extractor.runtime.answer(window, &Vec::from_iter(states).concat())?);
        kept().extend(key.map(|key| (key, scores.clone())));
        Ok(scores)
    }
}
