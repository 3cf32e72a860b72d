//! One document on its way through the model. Only the states near the current passages are kept,
//! so a document of any length needs the same room for them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use eventlens_events::{Argument, Document, Event, GivenTrigger, WordSpan};
use eventlens_network::decode::{self, Trigger};
use eventlens_network::files::Array;
use eventlens_network::input::{Row, Text, Window};
use rayon::prelude::*;

use crate::{Error, Extractor, Result, Schema};

/// How many passages, or given triggers, are worked on side by side.
const AT_ONCE: usize = 16;

pub struct Reading<'a> {
    extractor: &'a Extractor,
    document: &'a Document,
    schema: &'a Schema,
    text: Text,
    /// The shared layers' output, by passage.
    states: BTreeMap<usize, Array>,
}

impl<'a> Reading<'a> {
    pub fn new(extractor: &'a Extractor, document: &'a Document, schema: &'a Schema) -> Result<Self> {
        let text = Text::new(document, &extractor.vocabulary)?;
        Ok(Self { extractor, document, schema, text, states: BTreeMap::new() })
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The events whose triggers are in these passages. They do not depend on what else was asked for.
    pub fn events_in(&mut self, passages: Range<usize>) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        for chunk in Vec::from_iter(passages).chunks(AT_ONCE) {
            self.forget_all_but_near(self.text.passages()[chunk[0]].start);
            self.read(chunk.iter().copied())?;
            let triggers: Vec<_> =
                chunk.par_iter().map(|&passage| self.triggers(passage)).collect::<Result<_>>()?;
            let triggers = triggers.concat();
            let arguments =
                self.arguments_of_all(&Vec::from_iter(triggers.iter().map(|it| (it.words, it.event_type))))?;
            events.extend(triggers.iter().zip(arguments).map(|(trigger, arguments)| Event {
                event_type: self.schema.ontology().types[trigger.event_type].name.clone(),
                score: rounded(trigger.score),
                trigger: self.document.mention(trigger.words),
                modality: Some(trigger.modality),
                arguments,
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
                corrected: false,
            });
        }
        waiting.sort();
        for chunk in waiting.chunks(AT_ONCE) {
            let (triggers, indices): (Vec<_>, Vec<_>) = chunk.iter().copied().unzip();
            self.forget_all_but_near(triggers[0].0.start);
            for (index, arguments) in indices.into_iter().zip(self.arguments_of_all(&triggers)?) {
                events[index].arguments = arguments;
            }
        }
        Ok(events)
    }

    fn forget_all_but_near(&mut self, word: usize) {
        let near = self.text.passages_over(self.window_words(WordSpan::new(word, word + 1)));
        self.states.retain(|passage, _| near.contains(passage));
    }

    fn window_words(&self, trigger: WordSpan) -> WordSpan {
        Window::words_around(trigger, &self.text, self.extractor.design)
    }

    fn read(&mut self, passages: impl Iterator<Item = usize>) -> Result<()> {
        let unread: BTreeSet<_> = passages.filter(|passage| !self.states.contains_key(passage)).collect();
        let read = |passage| Ok((passage, self.extractor.runtime.read(&self.text.passage(passage).pieces)?));
        let states: Vec<_> =
            Vec::from_iter(unread).into_par_iter().with_max_len(1).map(read).collect::<Result<_>>()?;
        self.states.extend(states);
        Ok(())
    }

    /// The triggers in a passage that has been read, by their place in the document.
    fn triggers(&self, index: usize) -> Result<Vec<Trigger>> {
        let passage = self.text.passage(index);
        let scores = self.extractor.runtime.find_triggers(
            &passage,
            &self.states[&index],
            &self.schema.descriptions,
        )?;
        let in_document =
            |it: Trigger| Trigger { words: it.words.after(self.text.passages()[index].start), ..it };
        Ok(decode::triggers(&scores, &passage, self.extractor.thresholds)
            .into_iter()
            .map(in_document)
            .collect())
    }

    /// The arguments of each trigger, given as its words and its type's index.
    fn arguments_of_all(&mut self, triggers: &[(WordSpan, usize)]) -> Result<Vec<Vec<Argument>>> {
        let reached =
            triggers.iter().flat_map(|&(words, _)| self.text.passages_over(self.window_words(words)));
        self.read(Vec::from_iter(reached).into_iter())?;
        triggers
            .par_iter()
            .with_max_len(1)
            .map(|&(words, event_type)| self.arguments(words, event_type))
            .collect()
    }

    fn arguments(&self, trigger: WordSpan, event_type: usize) -> Result<Vec<Argument>> {
        let roles = &self.schema.ontology().types[event_type].roles;
        let mut arguments = Vec::new();
        for (questions, question_states) in self.schema.questions(self.extractor, event_type)? {
            let window = Window::new(&self.text, self.window_words(trigger), Some(trigger), questions);
            let states = window.rows.iter().map(|&row| match row {
                Row::Text { passage, piece } => self.states[&passage].row(piece),
                Row::Question { piece } => question_states.row(piece),
            });
            let scores = self.extractor.runtime.answer(&window, &Vec::from_iter(states).concat())?;
            for (asked, &(role, _)) in questions.roles.iter().enumerate() {
                let mut answers = decode::answers(&scores, asked, &window.reach, self.extractor.thresholds);
                answers.sort_by_key(|answer| answer.words);
                arguments.extend(answers.iter().map(|answer| Argument {
                    role: roles[role].name.clone(),
                    mention: self.document.mention(answer.words.after(window.words.start)),
                    score: rounded(answer.score),
                }));
            }
        }
        Ok(arguments)
    }
}

/// Further digits would only show the noise of int8.
fn rounded(score: f32) -> f32 {
    (score * 1000.0).round() / 1000.0
}
