//! Finds names by their capital letters, and groups the forms of each.

use std::collections::{HashMap, HashSet};

use eventlens_events::{Document, WordSpan};

use crate::words::{self, Gender};

#[derive(Default)]
pub struct Entity {
    pub mentions: Vec<WordSpan>,
    pub is_person: bool,
    pub gender: Option<Gender>,
    /// Of its first name, in lower case and without full stops.
    words: Vec<String>,
}

pub fn entities(document: &Document) -> Vec<Entity> {
    let mut entities: Vec<Entity> = Vec::new();
    let mut by_words = HashMap::new();
    for name in names(document) {
        let words =
            Vec::from_iter(name.range().map(|it| document.spelling(it).to_lowercase().replace('.', "")));
        let index = *by_words.entry(words.clone()).or_insert(entities.len());
        if index == entities.len() {
            entities.push(Entity { words, ..Entity::default() });
        }
        entities[index].add(document, name);
    }
    join_short_forms(document, &mut entities);
    entities
}

impl Entity {
    fn add(&mut self, document: &Document, name: WordSpan) {
        let sentence = document.sentence_of(name.start);
        let word = |at: usize| if sentence.range().contains(&at) { document.spelling(at) } else { "".into() };
        let (before, after) = (word(name.start.wrapping_sub(1)), word(name.end));
        let follows_link = words::is_link(&before) && before != "," || before.eq_ignore_ascii_case("the");
        let speaks = words::is_speech(&after) && !follows_link && name.len() > 1;
        let has_age = after == "," && word(name.end + 1).parse::<u8>().is_ok() && word(name.end + 2) == ",";
        self.is_person |= (words::is_title(&before) || speaks || has_age) && !self.is_impersonal();
        self.gender = self.gender.or(words::gender_of_title(&before));
        self.mentions.push(name);
    }

    /// "Rebels" and "the Taliban", though also "Hamas".
    pub fn seems_plural(&self) -> bool {
        self.words.last().is_some_and(|it| it.ends_with('s') || it == "police" || it == "taliban")
    }

    fn is_impersonal(&self) -> bool {
        self.words.iter().any(|word| words::is_impersonal(word))
    }
}

/// Joins a surname or an acronym to the one longer name that it can stand for.
fn join_short_forms(document: &Document, entities: &mut [Entity]) {
    let (mut surnames, mut acronyms) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for (index, entity) in entities.iter().enumerate().filter(|(_, it)| it.words.len() > 1) {
        let parts = entity.words.iter().filter(|word| !words::is_particle(word) && *word != "of");
        acronyms.entry(String::from_iter(parts.flat_map(|it| it.chars().next()))).or_default().push(index);
        if !entity.is_impersonal() {
            surnames.entry(entity.words[entity.words.len() - 1].clone()).or_default().push(index);
        }
    }
    for short in 0..entities.len() {
        let [word] = &entities[short].words[..] else { continue };
        let first = entities[short].mentions[0].start;
        let is_acronym = !document.spelling(first).contains(char::is_lowercase);
        let forms = if is_acronym { &acronyms } else { &surnames };
        let Some(&[long]) = forms.get(word).map(Vec::as_slice) else { continue };
        // A person is named in full first, and takes no article.
        let has_article = first > 0 && document.spelling(first - 1).eq_ignore_ascii_case("the");
        let is_surname = !is_acronym && !has_article && entities[long].mentions[0].start < first;
        let Entity { mentions, is_person, gender, .. } = std::mem::take(&mut entities[short]);
        let long = &mut entities[long];
        long.mentions.extend(mentions);
        long.is_person |= is_person || is_surname;
        long.gender = long.gender.or(gender);
    }
}

fn names(document: &Document) -> Vec<WordSpan> {
    let is_name = name_words(document);
    let mut names: Vec<WordSpan> = Vec::new();
    for sentence in document.sentences() {
        let mut open: Option<WordSpan> = None;
        for word in sentence.range().filter(|&word| is_name[word]) {
            let continues = |name: &WordSpan| {
                let is_body = || words::is_impersonal(&document.spelling(name.end - 1));
                let mut between = (name.end..word).map(|it| document.spelling(it));
                between.all(|it| words::is_particle(&it) || (it == "of" && is_body()))
            };
            let start = open.take_if(|name| continues(name)).map_or(word, |name| name.start);
            names.extend(open.replace(WordSpan::new(start, word + 1)));
        }
        names.extend(open);
    }
    names
}

/// For each word, whether it is part of a name. One that any word would have a capital for needs more proof.
fn name_words(document: &Document) -> Vec<bool> {
    let all = Vec::from_iter((0..document.words().len()).map(|word| document.spelling(word)));
    let could_be =
        |word: &str| words::is_capitalised(word) && !words::is_title(word) && !words::is_date(word);
    let could_be = Vec::from_iter(all.iter().map(|word| could_be(word)));
    let mut is_forced = vec![false; all.len()];
    let mut in_headline = vec![false; all.len()];
    for sentence in document.sentences() {
        let mut long_words = all[sentence.range()].iter().filter(|word| word.len() > 3);
        let is_headline = sentence.len() > 3
            && all[sentence.end - 1] != "."
            && long_words.all(|it| !it.starts_with(char::is_lowercase));
        for word in sentence.range() {
            in_headline[word] = is_headline;
            is_forced[word] = is_headline || word == sentence.start || matches!(&*all[word - 1], "\"" | ":");
        }
    }
    let free = HashSet::<&str>::from_iter((0..all.len()).filter(|&it| !is_forced[it]).map(|it| &*all[it]));
    let starts_name = |word: usize| {
        let leads_on = |next: &str| could_be[word + 1] || next == "'s";
        !in_headline[word]
            && all.get(word + 1).is_some_and(|it| leads_on(it))
            && !free.contains(&*all[word].to_lowercase())
    };
    (0..all.len()).map(|word| could_be[word] && (free.contains(&*all[word]) || starts_name(word))).collect()
}
