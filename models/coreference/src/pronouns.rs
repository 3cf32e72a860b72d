//! Links "he" and "she" to the one person that they can mean.

use std::collections::HashMap;

use eventlens_events::{Document, WordSpan};

use crate::names::Entity;
use crate::words::{self, Gender};

/// No more people than this are kept of a sentence, since a pronoun needs there to be only one.
const MOST_PEOPLE: usize = 8;

/// The people of one sentence: each an entity's index, or `None` for someone unnamed.
type People = Vec<Option<usize>>;

pub fn link(document: &Document, entities: &mut [Entity]) {
    let mentions = entities
        .iter()
        .enumerate()
        .flat_map(|(index, it)| it.mentions.iter().map(move |it| (it.start, index)));
    let names = HashMap::<_, _>::from_iter(mentions);
    let mut before = People::new();
    for sentence in document.sentences() {
        let mut people = People::new();
        for word in sentence.range() {
            let spelling = document.spelling(word);
            let person = if let Some(&entity) = names.get(&word) {
                entities[entity].is_person.then_some(Some(entity))
            } else if let Some(gender) = words::gender_of_pronoun(&spelling) {
                let meant = only_match(entities, gender, [&people, &before]);
                if let Some(entity) = meant {
                    entities[entity].gender = Some(gender);
                    entities[entity].mentions.push(WordSpan::new(word, word + 1));
                }
                Some(meant)
            } else {
                let is_named = || {
                    (word + 1..word + 4)
                        .any(|next| names.get(&next).is_some_and(|&it| entities[it].is_person))
                };
                (words::is_person(&spelling) && !is_named()).then_some(None)
            };
            people.extend(person.filter(|it| people.len() < MOST_PEOPLE && !people.contains(it)));
        }
        before = people;
    }
}

/// Looks in the first sentence that has anyone who could be meant.
fn only_match(entities: &[Entity], gender: Gender, sentences: [&People; 2]) -> Option<usize> {
    let fits = |person: &Option<usize>| {
        person.is_none_or(|it| entities[it].gender.is_none_or(|known| known == gender))
    };
    let mut fitting = sentences.into_iter().map(|people| Vec::from_iter(people.iter().copied().filter(fits)));
    match fitting.find(|people| !people.is_empty())?[..] {
        [only] => only,
        _ => None,
    }
}
