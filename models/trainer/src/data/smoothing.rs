//! For corpora that label a word in one text and pass over it in the next. A model learns such whims by
//! heart, unless it is also taught how often the word is labelled.

use std::collections::BTreeMap;

use eventlens_events::Document;
use rand::prelude::*;

use super::WordLabel;

/// A sample, a word of it, and its label.
type Occurrence = (usize, usize, WordLabel);

/// By spelling.
#[derive(Default)]
pub(super) struct Occurrences(BTreeMap<String, Vec<Occurrence>>);

impl Occurrences {
    pub fn add(&mut self, sample: usize, document: &Document, labels: &[WordLabel]) {
        for (word, label) in labels.iter().enumerate().filter(|(_, it)| !matches!(it, WordLabel::Unknown)) {
            self.0.entry(document.spelling(word).to_lowercase()).or_default().push((
                sample,
                word,
                label.clone(),
            ));
        }
    }

    /// Each sample's words with their own label or, by `chance`, that of any occurrence of the word.
    pub fn draw(&self, chance: f64, random: &mut StdRng) -> Vec<Occurrence> {
        let mut drawn = Vec::new();
        for all in self.0.values() {
            drawn.extend(all.iter().map(|(sample, word, own)| {
                let other = random.random_bool(chance).then(|| &all[random.random_range(0..all.len())].2);
                (*sample, *word, other.unwrap_or(own).clone())
            }));
        }
        drawn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_borrows_labels_from_itself_alone() {
        let trigger = WordLabel::Trigger { one_of: vec![0], continues: false, modality: None };
        let labels = [trigger, WordLabel::NoEvent, WordLabel::NoEvent, WordLabel::Unknown];
        let (mut occurrences, mut random) = (Occurrences::default(), StdRng::seed_from_u64(1));
        occurrences.add(0, &Document::new("Attack after attack attack"), &labels);
        let mut counts = [0; 4];
        for (_, word, label) in (0..100).flat_map(|_| occurrences.draw(0.5, &mut random)) {
            counts[word] += usize::from(matches!(label, WordLabel::Trigger { .. }));
        }
        assert!(matches!(counts, [60..90, 0, 10..40, 0]), "{counts:?}");
    }
}
