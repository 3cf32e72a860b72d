//! An ontology as one model has read it. Descriptions and questions go through the shared layers
//! apart from any text, so each is read once.

use std::sync::OnceLock;

use eventlens_events::Ontology;
use eventlens_network::files::Array;
use eventlens_network::input::{Questions, type_pieces};
use rayon::prelude::*;

use crate::{Extractor, Key, Result, key_of};

pub struct Schema {
    ontology: Ontology,
    /// The mean state of each type's description.
    pub(crate) descriptions: Array,
    /// Of all that finding triggers depends on, and of all that each type's arguments do.
    pub(crate) descriptions_key: Key,
    pub(crate) type_keys: Vec<Key>,
    /// For each type, once an event of it has been found.
    questions: Vec<OnceLock<Vec<(Questions, Array)>>>,
}

impl Schema {
    pub(crate) fn new(extractor: &Extractor, ontology: Ontology) -> Result<Self> {
        let means = ontology.types.par_iter().map(|event_type| {
            Ok(mean(&extractor.runtime.read(&type_pieces(event_type, &extractor.vocabulary)?)?))
        });
        let means: Vec<_> = means.collect::<Result<_>>()?;
        let descriptions =
            Array { shape: vec![means.len(), means.first().map_or(0, Vec::len)], values: means.concat() };
        let wordings = ontology.types.iter().map(|it| (&it.name, &it.description));
        Ok(Self {
            descriptions_key: key_of(Vec::from_iter(wordings)),
            type_keys: ontology.types.iter().map(|it| key_of((it, ontology.spans))).collect(),
            questions: ontology.types.iter().map(|_| OnceLock::new()).collect(),
            descriptions,
            ontology,
        })
    }

    pub fn ontology(&self) -> &Ontology {
        &self.ontology
    }

    /// A type's questions, with their states.
    pub(crate) fn questions(
        &self,
        extractor: &Extractor,
        event_type: usize,
    ) -> Result<&[(Questions, Array)]> {
        if let Some(known) = self.questions[event_type].get() {
            return Ok(known);
        }
        let Ontology { types, spans, .. } = &self.ontology;
        let all = Questions::all(&types[event_type], *spans, extractor.design, &extractor.vocabulary)?;
        let read = |questions: Questions| {
            extractor.runtime.read(&questions.pieces).map(|states| (questions, states))
        };
        let all = all.into_iter().map(read).collect::<Result<_>>()?;
        Ok(self.questions[event_type].get_or_init(|| all))
    }
}

fn mean(states: &Array) -> Vec<f32> {
    let rows = states.rows().len() as f32;
    (0..states.columns()).map(|column| states.rows().map(|row| row[column]).sum::<f32>() / rows).collect()
}
