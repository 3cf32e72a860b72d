//! The steps of one epoch. They depend only on the seed and the epoch, so a resumed run repeats them.

use std::ops::Range;

use eventlens_events::WordSpan;
use eventlens_network::files::Design;
use eventlens_network::input::{Asking, Window};
use rand::prelude::*;

use super::sample::Dataset;
use crate::recipe::Settings;

/// Some passages of a sample, with the events whose triggers are in them.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub sample: usize,
    pub passages: Range<usize>,
    /// Each event's index in the sample, and its window.
    pub events: Vec<(usize, WordSpan)>,
    /// Roughly the pieces that go through all layers.
    cost: usize,
}

/// For each step, a dataset's index and its stretches. May cut the datasets' passages anew.
pub fn plan(
    datasets: &mut [Dataset],
    epoch: usize,
    design: Design,
    settings: &Settings,
) -> Vec<(usize, Vec<Stretch>)> {
    let mut random = StdRng::seed_from_u64(settings.seed.wrapping_add((epoch as u64) << 32));
    let mut steps = Vec::new();
    for (index, dataset) in datasets.iter_mut().enumerate() {
        if !(dataset.source.after..dataset.source.until).contains(&(epoch as f64 / settings.epochs as f64)) {
            continue;
        }
        // Frozen layers' states are remembered by passage, which is worth more than the variety.
        if settings.frozen_layers == 0 {
            dataset.samples.iter_mut().for_each(|sample| sample.text.recut(random.random()));
        }
        for (sample, word, label) in dataset.occurrences.draw(dataset.source.smoothing, &mut random) {
            dataset.samples[sample].words[word] = label;
        }
        let mut all = stretches(dataset, design, settings.batch_pieces / 4);
        all.shuffle(&mut random);
        let count = (all.len() as f64 * dataset.source.share_in(epoch)).ceil() as usize;
        let drawn = all.iter().cycle().take(count).cloned();
        steps.extend(Stretch::group(drawn, settings.batch_pieces).into_iter().map(|step| (index, step)));
    }
    steps.shuffle(&mut random);
    steps
}

/// Every sample of a dataset, in stretches that stop growing once they cost `budget`.
pub fn stretches(dataset: &Dataset, design: Design, budget: usize) -> Vec<Stretch> {
    let mut all: Vec<Stretch> = Vec::new();
    for (index, sample) in dataset.samples.iter().enumerate() {
        for passage in 0..sample.text.passages().len() {
            let next = Stretch::of_passage(dataset, index, passage, design);
            match all.last_mut() {
                Some(last) if last.sample == index && last.cost < budget => {
                    last.passages.end = next.passages.end;
                    last.events.extend(next.events);
                    last.cost += next.cost;
                }
                _ => all.push(next),
            }
        }
    }
    all.retain(|stretch| !stretch.events.is_empty() || !dataset.samples[stretch.sample].words.is_empty());
    all
}

impl Stretch {
    fn of_passage(dataset: &Dataset, index: usize, passage: usize, design: Design) -> Self {
        const QUESTION_PIECES: usize = 30;
        let sample = &dataset.samples[index];
        let words = sample.text.passages()[passage];
        let events = sample.events.iter().enumerate().filter_map(|(index, event)| match event.trigger {
            Some(trigger) if !words.range().contains(&trigger.start) => None,
            Some(trigger) => Some((index, Window::words_around(trigger, &sample.text, design))),
            None => Some((index, words)),
        });
        let events: Vec<_> = events.collect();
        let passes =
            events.iter().map(|&(event, window)| (&sample.events[event], window.len() + QUESTION_PIECES));
        let first_type = sample.events.first().map(|event| &dataset.ontology.types[event.event_type]);
        let cost = match first_type.map_or(design.asking, |it| design.asking.about(it)) {
            Asking::Packed => words.len() + passes.map(|(_, pass)| pass).sum::<usize>() / 2,
            Asking::Single => {
                let asking: usize =
                    passes.map(|(event, pass)| pass * event.answers.iter().flatten().count()).sum();
                asking + if sample.words.is_empty() { 0 } else { words.len() }
            }
        };
        Self { sample: index, passages: passage..passage + 1, events, cost }
    }

    /// Stretches in order, in groups that each cost about `budget`.
    pub fn group(stretches: impl IntoIterator<Item = Self>, budget: usize) -> Vec<Vec<Self>> {
        let mut groups: Vec<Vec<Self>> = Vec::new();
        let mut cost = 0;
        for stretch in stretches {
            cost += stretch.cost;
            match groups.last_mut() {
                Some(group) if cost <= budget => group.push(stretch),
                _ => {
                    cost = stretch.cost;
                    groups.push(vec![stretch]);
                }
            }
        }
        groups
    }
}
