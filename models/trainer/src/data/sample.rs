//! A corpus made ready for training: its texts as pieces, and its labels by word.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result, bail, ensure};
use eventlens_events::corpus::{Corpus, LabelledArgument, LabelledDocument, LabelledEvent, Question};
use eventlens_events::ontology::{EventType, SpanStyle};
use eventlens_events::{Document, Modality, Ontology, WordSpan};
use eventlens_network::decode::Trigger;
use eventlens_network::input::{Text, Vocabulary};
use rayon::prelude::*;
use wildmatch::WildMatch;

use super::mapping::Mapping;
use super::smoothing::Occurrences;
use crate::recipe::{Entities, Recipe, Source, Task};

pub struct Dataset<'r> {
    pub source: &'r Source,
    /// Each reading-comprehension question is a type of its own here, with one role.
    pub ontology: Ontology,
    pub style: SpanStyle,
    pub known_types: Vec<usize>,
    pub samples: Vec<Sample>,
    /// Empty unless the source is smoothed.
    pub(super) occurrences: Occurrences,
}

pub struct Sample {
    pub text: Text,
    /// Empty if the sample teaches no triggers.
    pub words: Vec<WordLabel>,
    /// Whether some words are taken for negatives that nobody labelled so. They cannot be scored.
    pub has_guessed_labels: bool,
    pub events: Vec<EventLabel>,
}

#[derive(Clone, Debug, Default)]
pub enum WordLabel {
    #[default]
    Unknown,
    NoEvent,
    Trigger {
        one_of: Vec<usize>,
        continues: bool,
        modality: Option<Modality>,
    },
}

pub struct EventLabel {
    pub event_type: usize,
    /// Questions about the text as a whole have none.
    pub trigger: Option<WordSpan>,
    /// The trigger's words, as a question names them.
    pub named: String,
    /// For each role, its arguments, or `None` if the corpus does not label it.
    pub answers: Vec<Option<Vec<WordSpan>>>,
}

impl<'r> Dataset<'r> {
    pub fn load_all(recipe: &Recipe, sources: &'r [Source], vocabulary: &Vocabulary) -> Result<Vec<Self>> {
        let corpora = in_order(sources.par_iter().map(|source| read(recipe, source)))?;
        let teaching = sources.iter().zip(&corpora).filter(|(source, _)| source.has(Task::Triggers));
        let trigger_words = trigger_words(teaching.flat_map(|(_, documents)| documents));
        let load = |(source, documents): (&'r Source, Vec<_>)| {
            let ontology = Ontology::load_from(recipe.folder_of(&source.ontology), &source.ontology)?;
            Self::new(source, ontology, &documents, Some(&trigger_words), vocabulary)
                .with_context(|| source.path.display().to_string())
        };
        in_order(sources.par_iter().zip(corpora).map(load))
    }

    /// Without `trigger_words`, a partly labelled text says nothing of its other words.
    pub fn new(
        source: &'r Source,
        mut ontology: Ontology,
        documents: &[LabelledDocument],
        trigger_words: Option<&HashSet<String>>,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        let name = if source.taught { &ontology.name } else { source.name.as_deref().unwrap_or_default() };
        let mapping = Mapping::new(name, documents, &ontology)?;
        let (mut samples, mut occurrences) = (Vec::new(), Occurrences::default());
        for labelled in documents {
            let document = Document::new(labelled.text.as_str());
            let has_every_trigger = labelled.has_every_trigger && (source.taught || !source.partly_labelled);
            let (mut words, mut events) = (Vec::new(), Vec::new());
            if source.has(Task::Triggers) || source.taught {
                let unlabelled = |word| {
                    let is_unlike_triggers = |stems: &HashSet<_>| !stems.contains(&stem(&document, word));
                    let is_negative = has_every_trigger || trigger_words.is_some_and(is_unlike_triggers);
                    if is_negative { WordLabel::NoEvent } else { WordLabel::Unknown }
                };
                words.extend((0..document.words().len()).map(unlabelled));
                if !label_words(&mut words, &document, labelled, &mapping) && !has_every_trigger {
                    words.clear();
                }
            }
            if source.has(Task::Arguments) && source.entities == Some(Entities::Mentions) {
                events.extend(mention_label(&document, labelled, &mapping, &ontology));
            } else if source.has(Task::Arguments) {
                events.extend(
                    labelled.events.iter().filter_map(|event| event_label(&document, event, &mapping)),
                );
                events
                    .extend(labelled.questions.iter().map(|it| question_label(&document, it, &mut ontology)));
            }
            if !document.words().is_empty() && (!words.is_empty() || !events.is_empty()) {
                if source.smoothing > 0.0 {
                    occurrences.add(samples.len(), &document, &words);
                }
                samples.push(Sample {
                    text: Text::new(&document, vocabulary)?,
                    words,
                    has_guessed_labels: !has_every_trigger && trigger_words.is_some(),
                    events,
                });
            }
        }
        ensure!(!samples.is_empty(), "it has no labels that the {} ontology can use", ontology.name);
        let style = source.spans.unwrap_or(ontology.spans);
        Ok(Self { source, ontology, style, known_types: mapping.known_types, samples, occurrences })
    }

    /// Makes events of the triggers that teachers found, each with its sample and passage.
    pub fn take_triggers(&mut self, found: Vec<((usize, usize), Trigger)>) {
        for ((sample, passage), Trigger { event_type, words, .. }) in found {
            let sample = &mut self.samples[sample];
            let words = words.after(sample.text.passages()[passage].start);
            // The label only brings its type into the step.
            sample.words[words.start] =
                WordLabel::Trigger { one_of: vec![event_type], continues: false, modality: None };
            let answers = vec![Some(Vec::new()); self.ontology.types[event_type].roles.len()];
            if self.source.has(Task::Arguments) && !answers.is_empty() {
                sample.events.push(EventLabel {
                    event_type,
                    trigger: Some(words),
                    named: String::new(),
                    answers,
                });
            }
        }
        if !self.source.has(Task::Triggers) {
            self.samples.iter_mut().for_each(|sample| sample.words.clear());
        }
    }
}

/// The results, or the first one's error whichever failed soonest.
fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

pub fn read(recipe: &Recipe, source: &Source) -> Result<Vec<LabelledDocument>> {
    let Corpus { mut documents, mistakes, .. } = Corpus::read(&recipe.locate(source)?)?;
    if !mistakes.is_empty() {
        bail!(mistakes.iter().map(ToString::to_string).collect::<Vec<_>>().join("\nerror: "));
    }
    if let Some(pattern) = source.ids.as_deref().map(WildMatch::new) {
        documents.retain(|document| pattern.matches(&document.id));
    }
    documents.truncate(source.first.unwrap_or(usize::MAX));
    if source.taught {
        let plain = |it: LabelledDocument| LabelledDocument {
            text: it.text,
            has_every_trigger: true,
            ..LabelledDocument::default()
        };
        return Ok(documents.into_iter().map(plain).collect());
    }
    if source.entities == Some(Entities::Arguments) {
        documents.iter_mut().for_each(link_entities);
    }
    Ok(documents)
}

fn link_entities(labelled: &mut LabelledDocument) {
    let document = Document::new(labelled.text.as_str());
    let sentence = |span| document.words_of_chars(span).map(|words| document.sentence_of(words.start));
    for event in &mut labelled.events {
        let beside =
            labelled.entities.iter().filter(|entity| sentence(entity.span) == sentence(event.trigger));
        event.arguments = Some(beside.cloned().collect());
    }
}

/// The stem of every word that is part of a trigger in some corpus.
///
/// RAMS labels one trigger a passage, so its other words are not negatives. Yet types with no
/// negatives at all would fire on every word, so these words are left unknown and the rest are negatives.
pub fn trigger_words<'d>(documents: impl Iterator<Item = &'d LabelledDocument>) -> HashSet<String> {
    let mut stems = HashSet::new();
    for labelled in documents {
        let document = Document::new(labelled.text.as_str());
        let triggers = labelled.events.iter().filter_map(|event| document.words_of_chars(event.trigger));
        stems.extend(triggers.flat_map(WordSpan::range).map(|word| stem(&document, word)));
    }
    stems
}

/// Crude on purpose: a clash only leaves a word unlabelled.
pub fn stem(document: &Document, word: usize) -> String {
    document.spelling(word).to_lowercase().chars().take(5).collect()
}

/// Marks triggers and rejected words, and says whether there were any.
fn label_words(
    labels: &mut [WordLabel],
    document: &Document,
    labelled: &LabelledDocument,
    mapping: &Mapping,
) -> bool {
    let mut has_label = false;
    for words in labelled.rejected.iter().filter_map(|&span| document.words_of_chars(span)) {
        has_label = true;
        labels[words.range()].fill(WordLabel::NoEvent);
    }
    for event in &labelled.events {
        let types = &mapping.meaning(&event.event_type).types;
        let Some(words) = document.words_of_chars(event.trigger).filter(|_| !types.is_empty()) else {
            continue;
        };
        has_label = true;
        for word in words.range() {
            match &mut labels[word] {
                WordLabel::Trigger { one_of, .. } => one_of.extend(types),
                label => {
                    let (continues, modality) = (word > words.start, event.modality);
                    *label = WordLabel::Trigger { one_of: types.clone(), continues, modality };
                }
            }
        }
    }
    has_label
}

fn event_label(document: &Document, event: &LabelledEvent, mapping: &Mapping) -> Option<EventLabel> {
    let (meaning, arguments) = (mapping.meaning(&event.event_type), event.arguments.as_ref()?);
    let answers = meaning.roles.iter().map(|names| {
        let spans = distinct_words(document, arguments.iter().filter(|it| names.contains(&it.role)));
        let is_labelled = |name| event.labelled_roles.as_ref().is_none_or(|roles| roles.contains(name));
        names.iter().any(is_labelled).then_some(spans)
    });
    let answers: Vec<_> = answers.collect();
    let trigger = document.words_of_chars(event.trigger)?;
    answers.iter().any(Option::is_some).then(|| EventLabel {
        event_type: meaning.types[0],
        trigger: Some(trigger),
        named: document.quote(trigger),
        answers,
    })
}

/// The main event is of the type that has the most triggers.
fn mention_label(
    document: &Document,
    labelled: &LabelledDocument,
    mapping: &Mapping,
    ontology: &Ontology,
) -> Option<EventLabel> {
    let types = labelled.events.iter().filter_map(|event| mapping.meaning(&event.event_type).types.first());
    let event_type = *types.clone().max_by_key(|&one| types.clone().filter(|&other| other == one).count())?;
    let answers = ontology.types[event_type].roles.iter().map(|role| {
        Some(distinct_words(document, labelled.entities.iter().filter(|entity| entity.role == role.name)))
    });
    (!labelled.entities.is_empty()).then(|| EventLabel {
        event_type,
        trigger: None,
        named: String::new(),
        answers: answers.collect(),
    })
}

fn distinct_words<'a>(
    document: &Document,
    arguments: impl Iterator<Item = &'a LabelledArgument>,
) -> Vec<WordSpan> {
    let spans: BTreeSet<_> =
        arguments.filter_map(|argument| document.words_of_chars(argument.span)).collect();
    spans.into_iter().collect()
}

fn question_label(document: &Document, question: &Question, ontology: &mut Ontology) -> EventLabel {
    ontology.types.push(EventType::asking(&question.text));
    let answer = question.answers.first().and_then(|&span| document.words_of_chars(span));
    EventLabel {
        event_type: ontology.types.len() - 1,
        trigger: None,
        named: String::new(),
        answers: vec![Some(Vec::from_iter(answer))],
    }
}
