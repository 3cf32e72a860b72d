//! Places corrections in a document, and lays them over the model's events.

use std::path::Path;
use std::sync::Arc;

use eventlens_events::{Argument, Document, Event, Mention, Ontology, WordSpan};

use crate::anchor::{Anchor, Text};
use crate::correction::QuotedArgument;
use crate::{Action, Correction, Corrections};

/// A document whose corrections are wanted.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// Absolute, and spelt as the workspace's folder is. The file need not exist.
    pub path: &'a Path,
    /// Which document, in a file that holds several.
    pub record: Option<&'a str>,
    pub document: &'a Document,
    /// Reads another document by path and record. A correction comes over from another document
    /// only if that one no longer has its text.
    pub read: &'a Read<'a>,
}

type Read<'a> = dyn Fn(&Path, Option<&str>) -> Option<Arc<Document>> + 'a;

/// A correction whose text is in the document.
pub struct Placed<'a> {
    pub correction: &'a Correction,
    pub trigger: Mention,
    /// The text of each argument that the user gave and that is no longer there.
    pub lost_arguments: Vec<&'a str>,
}

pub(crate) struct Found<'a> {
    pub correction: &'a Correction,
    pub anchor: Anchor,
}

impl Corrections {
    /// The corrections of a document, from the one that was made first.
    pub fn place(&self, subject: Subject) -> Vec<Placed<'_>> {
        let text = Text::new(subject.document);
        let found = self.find(subject, &text).into_iter();
        found
            .map(|found| Placed {
                correction: found.correction,
                trigger: subject.document.mention(found.anchor.trigger),
                lost_arguments: found.lost_arguments(&text).collect(),
            })
            .collect()
    }

    /// A quick test, which an excerpt of a document fails if no correction is placed in that excerpt.
    pub fn may_concern(&self, subject: Subject) -> bool {
        let (name, text) = (self.name_of(subject.path), Text::new(subject.document));
        self.all().iter().any(|it| match it.document == name && it.record.as_deref() == subject.record {
            true => text.resembles(&it.quote),
            false => text.has_sentence_of(&it.quote),
        })
    }

    /// Replaces the model's events wherever the user has said otherwise.
    pub fn apply(&self, subject: Subject, ontology: &Ontology, events: &mut Vec<Event>) {
        if self.all().is_empty() {
            return;
        }
        let text = Text::new(subject.document);
        for found in self.find(subject, &text).iter().filter(|found| found.correction.fits(ontology)) {
            let (step, trigger) = (found.correction.last_step(), text.document.mention(found.anchor.trigger));
            let replaced = events.extract_if(.., |event| event.trigger.span().overlaps(trigger.span()));
            let models = replaced.filter(|it| it.event_type == step.event_type && !it.corrected).last();
            if step.action != Action::Reject {
                events.push(Event {
                    event_type: step.event_type.clone(),
                    score: 1.0,
                    trigger,
                    modality: models.as_ref().map_or(step.modality, |event| event.modality),
                    arguments: found.arguments(&text, ontology, models.as_ref()),
                    date: None,
                    incident: None,
                    corrected: true,
                });
            }
        }
        events.sort_by_key(|event| event.trigger.span());
    }

    pub(crate) fn find(&self, subject: Subject, text: &Text) -> Vec<Found<'_>> {
        let name = self.name_of(subject.path);
        let find = |correction: &Correction| {
            let (quote, record) = (&correction.quote, correction.record.as_deref());
            if correction.document == name && record == subject.record {
                return text.find(quote);
            }
            text.find_moved(quote).filter(|_| {
                let home = (subject.read)(&self.path_of(correction), record);
                home.is_none_or(|home| Text::new(&home).find(quote).is_none())
            })
        };
        let found =
            self.all().iter().filter_map(|correction| Some(Found { correction, anchor: find(correction)? }));
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|found| found.correction.last_step().at);
        found
    }
}

impl<'a> Found<'a> {
    pub fn words_of(&self, text: &Text, argument: &QuotedArgument) -> Option<WordSpan> {
        let quote = &self.correction.quote;
        text.follow(quote, &self.anchor, quote.place_of(&argument.text, argument.word?)?)
    }

    pub fn lost_arguments(&self, text: &Text) -> impl Iterator<Item = &'a str> {
        let step = self.correction.last_step();
        let lost = step
            .arguments
            .iter()
            .filter(|it| step.has_reviewed(&it.role) && self.words_of(text, it).is_none());
        lost.map(|argument| argument.text.as_str())
    }

    /// Whether the user's word on a role still stands, which it does not once all its text is gone.
    pub fn settles(&self, text: &Text, role: &str) -> bool {
        let step = self.correction.last_step();
        let mut given = step.arguments.iter().filter(|argument| argument.role == role).peekable();
        step.has_reviewed(role)
            && (given.peek().is_none() || given.any(|it| self.words_of(text, it).is_some()))
    }

    /// The model answers the roles that are not settled. Where it no longer sees this event, its
    /// answers at the time of the correction stand in.
    pub fn arguments(&self, text: &Text, ontology: &Ontology, models: Option<&Event>) -> Vec<Argument> {
        let step = self.correction.last_step();
        let roles = ontology.types.iter().filter(|it| it.name == step.event_type).flat_map(|it| &it.roles);
        let mut arguments = Vec::new();
        for role in roles.map(|role| &role.name) {
            match models.filter(|_| !self.settles(text, role)) {
                Some(event) => {
                    arguments.extend(event.arguments.iter().filter(|it| it.role == *role).cloned())
                }
                None => {
                    arguments.extend(step.arguments.iter().filter(|it| it.role == *role).filter_map(|it| {
                        let mention = text.document.mention(self.words_of(text, it)?);
                        Some(Argument::new(role.clone(), mention, it.score.unwrap_or(1.0) as f32))
                    }))
                }
            }
        }
        arguments
    }
}
