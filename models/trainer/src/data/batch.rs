//! One step's input, built from the same passages, questions and windows that inference uses.

use std::collections::BTreeMap;

use anyhow::Result;
use eventlens_events::WordSpan;
use eventlens_events::ontology::EventType;
use eventlens_network::input::{
    Asking, Passage, Piece, Questions, Row, SingleQuestion, Vocabulary, Window, type_pieces,
};
use rand::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::sample::{EventLabel, Sample};
use super::{Dataset, Stretch, WordLabel};

#[derive(Default)]
pub struct Batch<'d> {
    /// All that the shared layers read: passages, types' descriptions and questions.
    pub sequences: Vec<Vec<Piece>>,
    /// The passages whose triggers are wanted.
    pub searched: Vec<Searched<'d>>,
    /// The types to match against: each one's index in the ontology, and its sequence.
    pub types: Vec<(usize, usize)>,
    pub asked: Vec<Asked>,
}

pub struct Searched<'d> {
    pub sequence: usize,
    pub passage: Passage,
    pub labels: &'d [WordLabel],
}

/// One pass of the per-event layers.
pub struct Asked {
    pub has_trigger: bool,
    pub window: Window,
    /// For each row of the window, a sequence and a piece of it.
    pub sources: Vec<(usize, usize)>,
    /// For each role, all its arguments by their place in the document, if it is labelled.
    pub answers: Vec<Option<Vec<WordSpan>>>,
}

/// Questions, their sequence, and for each role that they ask about, its index in the ontology's type.
type Placed = (Questions, usize, Vec<usize>);

impl<'d> Batch<'d> {
    /// `variation` is for training: a source of chance, and how many types to add to those that occur.
    pub fn new(
        dataset: &'d Dataset,
        stretches: &[Stretch],
        asking: Asking,
        vocabulary: &Vocabulary,
        mut variation: Option<(&mut StdRng, usize)>,
    ) -> Result<Self> {
        let mut batch = Self::default();
        let mut passages = BTreeMap::new();
        let mut askings = BTreeMap::<usize, Vec<Placed>>::new();
        for stretch in stretches {
            let sample = &dataset.samples[stretch.sample];
            let mut sequence_of = |batch: &mut Self, passage| {
                let add = || batch.add_sequence(sample.text.passage(passage).pieces);
                *passages.entry((stretch.sample, passage)).or_insert_with(add)
            };
            for index in stretch.passages.clone().filter(|_| !sample.words.is_empty()) {
                let (sequence, labels) =
                    (sequence_of(&mut batch, index), &sample.words[sample.text.passages()[index].range()]);
                batch.searched.push(Searched { sequence, passage: sample.text.passage(index), labels });
            }
            for &(event, words) in &stretch.events {
                let event = &sample.events[event];
                if !asking.about(&dataset.ontology.types[event.event_type]).is_packed() {
                    batch.ask_singly(dataset, sample, event, words, vocabulary)?;
                    continue;
                }
                if let std::collections::btree_map::Entry::Vacant(entry) = askings.entry(event.event_type) {
                    let random = variation.as_mut().map(|(random, _)| &mut **random);
                    let (event_type, order) = vary(&dataset.ontology.types[event.event_type], random);
                    let all = Questions::all(&event_type, dataset.style, vocabulary)?;
                    let place = |questions: Questions| {
                        let roles = questions.roles.iter().map(|&(role, _)| order[role]).collect();
                        let sequence = batch.add_sequence(questions.pieces.clone());
                        (questions, sequence, roles)
                    };
                    entry.insert(all.into_iter().map(place).collect());
                }
                for (questions, sequence, roles) in &askings[&event.event_type] {
                    let window = Window::new(&sample.text, words, event.trigger, questions);
                    let sources = window.rows.iter().map(|&row| match row {
                        Row::Text { passage, piece } => (sequence_of(&mut batch, passage), piece),
                        Row::Question { piece } => (*sequence, piece),
                    });
                    let sources = sources.collect();
                    let answers = roles.iter().map(|&role| event.answers[role].clone()).collect();
                    batch.asked.push(Asked {
                        has_trigger: event.trigger.is_some(),
                        window,
                        sources,
                        answers,
                    });
                }
            }
        }
        if !batch.searched.is_empty() {
            batch.add_types(dataset, vocabulary, variation)?;
        }
        Ok(batch)
    }

    fn ask_singly(
        &mut self,
        dataset: &Dataset,
        sample: &Sample,
        event: &EventLabel,
        words: WordSpan,
        vocabulary: &Vocabulary,
    ) -> Result<()> {
        let roles = dataset.ontology.types[event.event_type].roles.iter().zip(&event.answers);
        for (role, answers) in roles.filter(|(_, answers)| answers.is_some()) {
            let question = role.template_question(&event.named);
            let SingleQuestion { pieces, window } = SingleQuestion::new(
                &question,
                dataset.style,
                &sample.text,
                words,
                event.trigger,
                vocabulary,
            )?;
            let sequence = self.add_sequence(pieces);
            let sources = window
                .rows
                .iter()
                .map(|&(Row::Text { piece, .. } | Row::Question { piece })| (sequence, piece));
            let (sources, answers) = (sources.collect(), vec![answers.clone()]);
            self.asked.push(Asked { has_trigger: event.trigger.is_some(), window, sources, answers });
        }
        Ok(())
    }

    fn add_sequence(&mut self, pieces: Vec<Piece>) -> usize {
        self.sequences.push(pieces);
        self.sequences.len() - 1
    }

    fn add_types(
        &mut self,
        dataset: &Dataset,
        vocabulary: &Vocabulary,
        variation: Option<(&mut StdRng, usize)>,
    ) -> Result<()> {
        let (chosen, mut random): (Vec<_>, _) = match variation {
            None => ((0..dataset.ontology.types.len()).collect(), None),
            Some((random, others)) => {
                let labels = self.searched.iter().flat_map(|searched| searched.labels);
                let occurring = labels.flat_map(|label| match label {
                    WordLabel::Trigger { one_of, .. } => &one_of[..],
                    _ => &[],
                });
                let others = dataset.known_types.sample(random, others);
                let chosen: std::collections::BTreeSet<_> = occurring.chain(others).copied().collect();
                (chosen.into_iter().collect(), Some(random))
            }
        };
        for index in chosen {
            let (event_type, _) = vary(&dataset.ontology.types[index], random.as_deref_mut());
            let sequence = self.add_sequence(type_pieces(&event_type, vocabulary)?);
            self.types.push((index, sequence));
        }
        Ok(())
    }
}

/// A type as a user might have written it, with fewer roles in another order and less wording, so that
/// the model learns to read ontologies and not to recognise ours. Also gives each role's old index.
fn vary(event_type: &EventType, random: Option<&mut StdRng>) -> (EventType, Vec<usize>) {
    const CHANCE: f64 = 0.08;
    // Each has to go through the frozen layers once, so there are only so many.
    const FORMS: u64 = 8;
    let mut order: Vec<_> = (0..event_type.roles.len()).collect();
    let mut varied = event_type.clone();
    let Some(random) = random else { return (varied, order) };
    let form = xxh3_64_with_seed(event_type.name.as_bytes(), random.random_range(0..FORMS));
    let random = &mut StdRng::seed_from_u64(form);
    order.shuffle(random);
    if order.len() > 1 && random.random_bool(2.0 * CHANCE) {
        order.pop();
    }
    varied.roles = order.iter().map(|&role| event_type.roles[role].clone()).collect();
    if random.random_bool(CHANCE) {
        varied.description.clear();
    } else if random.random_bool(CHANCE) {
        varied.name.clear();
    }
    for role in &mut varied.roles {
        if random.random_bool(CHANCE) {
            role.name.clear();
        }
    }
    (varied, order)
}
