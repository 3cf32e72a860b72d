//! An ontology as one model has read it. Descriptions and questions go through the shared layers
//! apart from any text, so each is read once.

use std::sync::OnceLock;

use eventlens_events::Ontology;
use eventlens_network::files::{Array, cache};
use eventlens_network::input::{Piece, Questions, type_pieces};
use eventlens_network::scoring::Scoring;
use rayon::prelude::*;

use crate::{Extractor, Key, Result, Runtime, key_of};

pub struct Schema {
    ontology: Ontology,
    /// By type.
    pub(crate) scorings: Vec<Scoring>,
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
        let pieces = ontology.types.iter().map(|event_type| type_pieces(event_type, &extractor.vocabulary));
        let pieces = pieces.collect::<Result<Vec<_>, _>>()?;
        let descriptions = describe(&extractor.runtime, &pieces)?;
        let scorings = extractor.manifest.scorings(&ontology);
        let thresholds = Vec::from_iter(scorings.iter().map(|it| format!("{:?}", it.thresholds)));
        Ok(Self {
            scorings,
            descriptions_key: key_of((&pieces, &thresholds)),
            type_keys: ontology
                .types
                .iter()
                .zip(&thresholds)
                .map(|it| key_of((it, ontology.spans)))
                .collect(),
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
        let all = Questions::all(&types[event_type], *spans, &extractor.vocabulary)?;
        let read = |questions: Questions| {
            extractor.runtime.read(&questions.pieces).map(|states| (questions, states))
        };
        let all = all.into_iter().map(read).collect::<Result<_>>()?;
        Ok(self.questions[event_type].get_or_init(|| all))
    }
}

/// The mean state of each description. Reading many would be much of a short run, so the result is
/// kept beside the export.
fn describe(runtime: &Runtime, descriptions: &[Vec<Piece>]) -> Result<Array> {
    const WORTH_KEEPING: usize = 16;
    let path = runtime.folder().join(format!("descriptions-{:032x}.f32", key_of(descriptions)));
    let shape = vec![descriptions.len(), runtime.width()];
    if let Ok(bytes) = std::fs::read(&path)
        && bytes.len() == shape[0] * shape[1] * size_of::<f32>()
    {
        return Ok(Array { shape, values: bytemuck::pod_collect_to_vec(&bytes) });
    }
    let means = descriptions.par_iter().map(|pieces| Ok(mean(&runtime.read(pieces)?)));
    let values = means.collect::<Result<Vec<_>>>()?.concat();
    if descriptions.len() >= WORTH_KEEPING {
        // A cache that cannot be written costs only time.
        cache::make_once(&path, |draft| cache::write_whole(draft, bytemuck::cast_slice(&values))).ok();
    }
    Ok(Array { shape, values })
}

fn mean(states: &Array) -> Vec<f32> {
    let rows = states.rows().len() as f32;
    (0..states.columns()).map(|column| states.rows().map(|row| row[column]).sum::<f32>() / rows).collect()
}
