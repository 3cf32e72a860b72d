//! Making and undoing corrections, and keeping their quotes up to date.

use eventlens_events::mistake::nearest;
use eventlens_events::{Argument, CharSpan, Document, Event, Mistake, Ontology, WordSpan};
use jiff::{SignedDuration, Timestamp};
use xxhash_rust::xxh3::xxh3_64;

use crate::anchor::Text;
use crate::apply::Found;
use crate::correction::QuotedArgument;
use crate::words::quoted;
use crate::{Action, Correction, Corrections, Step, Subject};

/// The most words in a trigger, the most in an argument, and the most between the two.
const LONGEST_TRIGGER: usize = 10;
const LONGEST_ARGUMENT: usize = 100;
const FURTHEST_ARGUMENT: usize = 300;

/// What the user says about an event.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// The event and the arguments that it has are right.
    Accept,
    /// The trigger's words are no event.
    Reject,
    /// The event, which comes with its new type, replaces the one at its trigger.
    ChangeType,
    MarkTrigger,
    /// Adds an argument, in place of any in that role that it overlaps.
    MarkArgument {
        role: String,
        span: CharSpan,
    },
    RemoveArgument {
        role: String,
        span: CharSpan,
    },
}

/// A step, with where each of its arguments is in the document.
type PlacedStep = (Step, Vec<Option<WordSpan>>);

impl Corrections {
    /// Records a change to an event, which is given as the user sees it.
    pub fn correct(
        &mut self,
        subject: Subject,
        ontology: &Ontology,
        event: &Event,
        change: &Change,
    ) -> Result<&Correction, Mistake> {
        let mistake = |cause| Mistake::new(subject.path.display(), cause);
        let text = Text::new(subject.document);
        let trigger = words_of(subject.document, event.trigger.span(), LONGEST_TRIGGER).map_err(mistake)?;
        self.follow_in(subject, &text);
        let found = self.find(subject, &text);
        let earlier =
            found.iter().rfind(|it| it.anchor.trigger.overlaps(trigger) && it.correction.fits(ontology));
        let earlier = earlier.filter(|earlier| earlier.anchor.trigger == trigger);

        let (event, reviewed) = changed(&text, ontology, event, change, earlier).map_err(mistake)?;
        let step = self.step(subject.document, change.action(), &event, reviewed);
        if step.1.iter().flatten().any(|words| words.start.abs_diff(trigger.start) > FURTHEST_ARGUMENT) {
            return Err(mistake(format!(
                "an argument must be within {FURTHEST_ARGUMENT} words of its trigger"
            )));
        }
        let id = earlier.map_or_else(|| new_id(subject, &step.0), |earlier| earlier.correction.id.clone());
        let steps = earlier.iter().flat_map(|earlier| earlier.steps(&text)).chain([step]).collect();
        let correction = self.quoted(subject, &text, (id, ontology.name.clone()), trigger, steps);
        self.remember(ontology);
        Ok(self.put(correction))
    }

    /// Takes back a correction's last step, and gives it as it was before that.
    pub fn undo(&mut self, id: &str) -> Option<Correction> {
        let correction = self.all().iter().find(|correction| correction.id == id)?.clone();
        let mut rest = correction.clone();
        rest.steps.pop();
        if rest.steps.is_empty() {
            self.remove(id);
        } else {
            self.put(rest);
        }
        Some(correction)
    }

    /// Quotes a document's corrections anew, so that many small edits never add up to a large one.
    pub fn follow(&mut self, subject: Subject) {
        if !self.all().is_empty() {
            self.follow_in(subject, &Text::new(subject.document));
        }
    }

    fn follow_in(&mut self, subject: Subject, text: &Text) {
        // A quote is all that is left of a lost argument, so that one stays as it is.
        let whole =
            self.find(subject, text).into_iter().filter(|it| it.lost_arguments(text).next().is_none());
        let requote = |found: Found| {
            let names = (found.correction.id.clone(), found.correction.ontology.clone());
            self.quoted(subject, text, names, found.anchor.trigger, found.steps(text).collect())
        };
        for correction in Vec::from_iter(whole.map(requote)) {
            self.put(correction);
        }
    }

    fn step(&self, document: &Document, action: Action, event: &Event, reviewed: Vec<String>) -> PlacedStep {
        let quote = |argument: &Argument| {
            let words = document.words_of_chars(argument.mention.span())?;
            let score =
                (!reviewed.contains(&argument.role)).then(|| (f64::from(argument.score) * 1e3).round() / 1e3);
            let text = quoted(document, words);
            Some((QuotedArgument { role: argument.role.clone(), text, word: None, score }, Some(words)))
        };
        let (arguments, places) = event.arguments.iter().filter_map(quote).unzip();
        // The order of steps decides between corrections, whatever the clock does.
        let last = self.all().iter().map(|correction| correction.last_step().at).max();
        let next = last.and_then(|last| last.checked_add(SignedDuration::from_millis(1)).ok());
        let now = Timestamp::from_millisecond(Timestamp::now().as_millisecond()).unwrap_or_default();
        let (at, event_type) = (next.map_or(now, |next| next.max(now)), event.event_type.clone());
        (Step { action, at, event_type, modality: event.modality, reviewed, arguments }, places)
    }

    fn quoted(
        &self,
        subject: Subject,
        text: &Text,
        (id, ontology): (String, String),
        trigger: WordSpan,
        steps: Vec<PlacedStep>,
    ) -> Correction {
        let quote = text.quote(trigger, steps.iter().flat_map(|(_, places)| places).flatten().copied());
        let settle = |(mut step, places): PlacedStep| {
            for (argument, words) in step.arguments.iter_mut().zip(places) {
                argument.word = words.map(|words| words.start as isize - trigger.start as isize);
                argument.text = words.map_or(argument.text.clone(), |words| quoted(text.document, words));
            }
            step
        };
        let (document, record) = (self.name_of(subject.path), subject.record.map(str::to_owned));
        Correction { id, document, record, ontology, quote, steps: steps.into_iter().map(settle).collect() }
    }
}

impl Found<'_> {
    fn steps(&self, text: &Text) -> impl Iterator<Item = PlacedStep> {
        let places =
            |step: &Step| step.arguments.iter().map(|argument| self.words_of(text, argument)).collect();
        self.correction.steps.iter().map(move |step| (step.clone(), places(step)))
    }
}

impl Change {
    fn action(&self) -> Action {
        match self {
            Self::Accept => Action::Accept,
            Self::Reject => Action::Reject,
            Self::ChangeType => Action::ChangeType,
            Self::MarkTrigger => Action::MarkTrigger,
            Self::MarkArgument { .. } => Action::MarkArgument,
            Self::RemoveArgument { .. } => Action::RemoveArgument,
        }
    }
}

/// The event after a change, and its roles that are then reviewed.
fn changed(
    text: &Text,
    ontology: &Ontology,
    event: &Event,
    change: &Change,
    earlier: Option<&Found>,
) -> Result<(Event, Vec<String>), String> {
    let event_type = ontology.type_index(&event.event_type).map_err(|error| error.to_string())?;
    let roles = Vec::from_iter(ontology.types[event_type].roles.iter().map(|role| role.name.as_str()));
    let mut reviewed = roles.clone();
    reviewed.retain(|role| earlier.is_some_and(|earlier| earlier.settles(text, role)));
    let mut event = event.clone();
    match change {
        Change::Accept => {
            reviewed.extend(roles.iter().filter(|role| event.arguments.iter().any(|it| it.role == **role)))
        }
        Change::Reject => (event.arguments, reviewed) = (Vec::new(), Vec::new()),
        Change::ChangeType | Change::MarkTrigger => {
            event.arguments.retain(|argument| !reviewed.contains(&argument.role.as_str()));
            let settled = earlier.iter().flat_map(|earlier| earlier.arguments(text, ontology, None));
            event.arguments.extend(settled.filter(|argument| reviewed.contains(&argument.role.as_str())));
        }
        Change::MarkArgument { role, span } => {
            if !roles.contains(&role.as_str()) {
                let help = nearest(role, roles.iter().copied()).map_or_else(
                    || format!("its roles are {}", roles.join(", ")),
                    |it| format!("the nearest is \"{it}\""),
                );
                return Err(format!("{} has no role \"{role}\"\nhelp: {help}", event.event_type));
            }
            let mention = text.document.mention(words_of(text.document, *span, LONGEST_ARGUMENT)?);
            event.arguments.retain(|it| it.role != *role || !it.mention.span().overlaps(mention.span()));
            event.arguments.push(Argument::new(role.clone(), mention, 1.0));
            reviewed.push(role);
        }
        Change::RemoveArgument { role, span } => {
            let removed =
                event.arguments.extract_if(.., |it| it.role == *role && it.mention.span().overlaps(*span));
            if removed.count() == 0 {
                return Err(format!("the event has no {role} there"));
            }
            reviewed.push(role);
        }
    }
    event.arguments.sort_by_key(|it| (roles.iter().position(|role| *role == it.role), it.mention.span()));
    let reviewed = roles.iter().filter(|role| reviewed.contains(role)).map(|role| role.to_string()).collect();
    Ok((event, reviewed))
}

fn words_of(document: &Document, span: CharSpan, most: usize) -> Result<WordSpan, String> {
    match document.words_of_chars(span) {
        None => Err("the selection holds no word".into()),
        Some(words) if words.len() > most => {
            Err(format!("the selection has {} words, and the most is {most}", words.len()))
        }
        Some(words) => Ok(words),
    }
}

fn new_id(subject: Subject, step: &Step) -> String {
    let seed = format!("{} {:?} {}", subject.path.display(), subject.record, step.at);
    format!("{:012x}", xxh3_64(seed.as_bytes()) >> 16)
}
