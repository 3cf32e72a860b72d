//! A corpus made ready for training: its texts as pieces, and its labels by word.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use eventlens_events::corpus::{Corpus, LabelledDocument, LabelledEvent, Question};
use eventlens_events::ontology::{EventType, Role, Sources, SpanStyle};
use eventlens_events::{Document, Modality, Ontology, WordSpan};
use eventlens_network::input::{Text, Vocabulary};
use wildmatch::WildMatch;

use super::mapping::Mapping;
use crate::recipe::{Recipe, Source, Task};

pub struct Dataset<'r> {
    pub source: &'r Source,
    /// Each reading-comprehension question is a type of its own here, with one role.
    pub ontology: Ontology,
    pub style: SpanStyle,
    pub known_types: Vec<usize>,
    pub samples: Vec<Sample>,
}

pub struct Sample {
    pub text: Text,
    /// Empty if the sample teaches no triggers.
    pub words: Vec<WordLabel>,
    pub has_every_trigger: bool,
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
    /// A reading-comprehension question has none.
    pub trigger: Option<WordSpan>,
    /// For each role, its arguments, or `None` if the corpus does not label it.
    pub answers: Vec<Option<Vec<WordSpan>>>,
}

impl<'r> Dataset<'r> {
    pub fn load_all(recipe: &Recipe, sources: &'r [Source], vocabulary: &Vocabulary) -> Result<Vec<Self>> {
        let corpora = sources.iter().map(|source| read(recipe, source)).collect::<Result<Vec<_>>>()?;
        let trigger_words = trigger_words(sources, &corpora);
        let load = |(source, documents): (&'r Source, Vec<_>)| {
            let ontology = Ontology::load_from(recipe.folder(), &source.ontology)?;
            Self::new(source, ontology, &documents, &trigger_words, vocabulary)
                .with_context(|| source.path.display().to_string())
        };
        sources.iter().zip(corpora).map(load).collect()
    }

    fn new(
        source: &'r Source,
        mut ontology: Ontology,
        documents: &[LabelledDocument],
        trigger_words: &HashSet<String>,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        let mapping = Mapping::new(source.name.as_deref().unwrap_or_default(), documents, &ontology)?;
        let mut samples = Vec::new();
        for labelled in documents {
            let document = Document::new(labelled.text.as_str());
            let has_every_trigger = labelled.has_every_trigger && !source.partly_labelled;
            let (mut words, mut events) = (Vec::new(), Vec::new());
            if source.has(Task::Triggers) {
                words =
                    word_labels(&document, labelled, &mapping, (!has_every_trigger).then_some(trigger_words));
            }
            if source.has(Task::Arguments) {
                events.extend(
                    labelled.events.iter().filter_map(|event| event_label(&document, event, &mapping)),
                );
                events
                    .extend(labelled.questions.iter().map(|it| question_label(&document, it, &mut ontology)));
            }
            if !document.words().is_empty() && (!words.is_empty() || !events.is_empty()) {
                samples.push(Sample {
                    text: Text::new(&document, vocabulary)?,
                    words,
                    has_every_trigger,
                    events,
                });
            }
        }
        ensure!(!samples.is_empty(), "it has no labels that the {} ontology can use", ontology.name);
        let style = source.spans.unwrap_or(ontology.spans);
        Ok(Self { source, ontology, style, known_types: mapping.known_types, samples })
    }
}

fn read(recipe: &Recipe, source: &Source) -> Result<Vec<LabelledDocument>> {
    let Corpus { mut documents, mistakes, .. } = Corpus::read(&recipe.locate(source)?)?;
    if !mistakes.is_empty() {
        bail!(mistakes.iter().map(ToString::to_string).collect::<Vec<_>>().join("\nerror: "));
    }
    if let Some(pattern) = source.ids.as_deref().map(WildMatch::new) {
        documents.retain(|document| pattern.matches(&document.id));
    }
    if source.entities_are_arguments {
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
fn trigger_words(sources: &[Source], corpora: &[Vec<LabelledDocument>]) -> HashSet<String> {
    let teaching = sources.iter().zip(corpora).filter(|(source, _)| source.has(Task::Triggers));
    let mut stems = HashSet::new();
    for labelled in teaching.flat_map(|(_, documents)| documents) {
        let document = Document::new(labelled.text.as_str());
        let triggers = labelled.events.iter().filter_map(|event| document.words_of_chars(event.trigger));
        stems.extend(triggers.flat_map(WordSpan::range).map(|word| stem(&document, word)));
    }
    stems
}

/// Crude on purpose: a clash only leaves a word unlabelled.
fn stem(document: &Document, word: usize) -> String {
    document.spelling(word).to_lowercase().chars().take(5).collect()
}

/// RAMS labels one trigger a passage, so its other words are not negatives. Yet types with no
/// negatives at all would fire on every word, so a word that is in `may_be_triggers` is left
/// unknown and the rest are negatives.
fn word_labels(
    document: &Document,
    labelled: &LabelledDocument,
    mapping: &Mapping,
    may_be_triggers: Option<&HashSet<String>>,
) -> Vec<WordLabel> {
    let unlabelled = |word| match may_be_triggers {
        Some(stems) if stems.contains(&stem(document, word)) => WordLabel::Unknown,
        _ => WordLabel::NoEvent,
    };
    let mut labels: Vec<_> = (0..document.words().len()).map(unlabelled).collect();
    let mut has_trigger = false;
    for event in &labelled.events {
        let types = &mapping.meaning(&event.event_type).types;
        let Some(words) = document.words_of_chars(event.trigger).filter(|_| !types.is_empty()) else {
            continue;
        };
        has_trigger = true;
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
    if has_trigger || may_be_triggers.is_none() { labels } else { Vec::new() }
}

fn event_label(document: &Document, event: &LabelledEvent, mapping: &Mapping) -> Option<EventLabel> {
    let (meaning, arguments) = (mapping.meaning(&event.event_type), event.arguments.as_ref()?);
    let answers = meaning.roles.iter().map(|names| {
        let filling = arguments.iter().filter(|argument| names.contains(&argument.role));
        let mut spans: Vec<_> =
            filling.filter_map(|argument| document.words_of_chars(argument.span)).collect();
        spans.sort();
        spans.dedup();
        (!names.is_empty()).then_some(spans)
    });
    let answers: Vec<_> = answers.collect();
    let trigger = Some(document.words_of_chars(event.trigger)?);
    answers.iter().any(Option::is_some).then(|| EventLabel { event_type: meaning.types[0], trigger, answers })
}

fn question_label(document: &Document, question: &Question, ontology: &mut Ontology) -> EventLabel {
    let role = Role { name: "answer".into(), question: question.text.clone(), from: Sources::default() };
    ontology.types.push(EventType { name: "text".into(), roles: vec![role], ..EventType::default() });
    let answer = question.answer.and_then(|span| document.words_of_chars(span));
    EventLabel {
        event_type: ontology.types.len() - 1,
        trigger: None,
        answers: vec![Some(Vec::from_iter(answer))],
    }
}
