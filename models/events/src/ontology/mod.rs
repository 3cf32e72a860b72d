//! Ontologies: event types and their roles, described in words that the model reads.

mod draft;
mod file;
mod write;

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use crate::Mistake;
use crate::mistake::nearest;

/// The version of the ontology file format.
pub const FORMAT: u32 = 1;

pub const DEFAULT: &str = "news";

const BUILT_IN: &[(&str, &str)] = &[
    ("news", include_str!("../../../ontologies/news.toml")),
    ("disaster", include_str!("../../../ontologies/disaster.toml")),
    ("rams", include_str!("../../../ontologies/rams.toml")),
    ("wikievents", include_str!("../../../ontologies/wikievents.toml")),
];

/// An ontology with all that it extends folded in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ontology {
    pub name: String,
    pub description: String,
    pub spans: SpanStyle,
    pub types: Vec<EventType>,
}

/// How much of the text an argument takes in. Corpora differ, and the model is told which is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SpanStyle {
    /// "general"
    Head,
    /// "a retired general"
    #[default]
    Phrase,
    /// "by a retired general who led the army"
    Clause,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct EventType {
    pub name: String,
    pub description: String,
    pub roles: Vec<Role>,
    pub from: Sources,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Role {
    pub name: String,
    pub question: String,
    pub from: Sources,
}

/// The corpus labels that train a type or a role, each as `corpus:label` with `*` for any text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sources(pub Vec<String>);

/// All that is wrong with an ontology, in the order of its lines.
#[derive(Clone, Debug, thiserror::Error)]
pub struct OntologyError(pub Vec<Mistake>);

impl Ontology {
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// A built-in ontology by name, or a TOML file.
    pub fn load(name_or_path: &str) -> Result<Self, OntologyError> {
        Self::load_from(Path::new(""), name_or_path)
    }

    /// As [`Self::load`], where a relative path starts at `folder`.
    pub fn load_from(folder: &Path, name_or_path: &str) -> Result<Self, OntologyError> {
        Ok(file::load(folder, name_or_path, &mut Vec::new())?.finish())
    }

    /// An ontology given as TOML text, which errors call `origin`.
    pub fn parse(origin: &str, text: &str) -> Result<Self, OntologyError> {
        Ok(file::parse(Path::new(origin), text, &mut Vec::new())?.finish())
    }

    pub fn type_index(&self, name: &str) -> Result<usize, UnknownType> {
        self.types.iter().position(|event_type| event_type.name == name).ok_or_else(|| self.unknown(name))
    }

    /// Checks that `--type` with this name can match something.
    pub fn check_type_filter(&self, filter: &str) -> Result<(), UnknownType> {
        let matches = self.types.iter().any(|event_type| type_matches(filter, &event_type.name));
        if matches { Ok(()) } else { Err(self.unknown(filter)) }
    }

    fn unknown(&self, name: &str) -> UnknownType {
        let help = match nearest(name, self.types.iter().map(|event_type| event_type.name.as_str())) {
            Some(known) => format!("the nearest is \"{known}\"; `--ontology` chooses another ontology"),
            None => {
                "`eventlens ontology show` lists the types, and `--ontology` chooses another ontology".into()
            }
        };
        UnknownType { ontology: self.name.clone(), name: name.into(), help }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("the {ontology} ontology has no type \"{name}\"\nhelp: {help}")]
pub struct UnknownType {
    ontology: String,
    name: String,
    help: String,
}

/// Whether a filter names a type by whole parts of its name: "conflict", "attack" and
/// "conflict.attack" all match "Conflict.Attack.Bombing".
pub fn type_matches(filter: &str, event_type: &str) -> bool {
    format!(".{event_type}.").to_lowercase().contains(&format!(".{filter}.").to_lowercase())
}

/// A type's or role's name as plain words: "life die" from "Life.Die.Unspecified".
pub fn name_in_words(name: &str) -> String {
    let mut words = String::new();
    let mut after_lower = false;
    for c in name.trim_end_matches(".n/a").trim_end_matches(".Unspecified").chars() {
        if after_lower && c.is_uppercase() {
            words.push(' ');
        }
        after_lower = c.is_lowercase();
        words.extend(if matches!(c, '.' | '_' | '-' | ':' | '/') { ' ' } else { c }.to_lowercase());
    }
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl EventType {
    /// A reading-comprehension question, as a type with one nameless role.
    pub fn asking(question: &str) -> Self {
        let role = Role { name: String::new(), question: question.into(), from: Sources::default() };
        Self { name: "text".into(), roles: vec![role], ..Self::default() }
    }

    /// Whether it is a question from [`Self::asking`]. No other role lacks a name.
    pub fn is_question(&self) -> bool {
        matches!(&self.roles[..], [role] if role.name.is_empty())
    }
}

impl Role {
    /// The question of Uddin et al. (2024): "Who is the victim of the event killed?" Its wh-word comes
    /// from the role's own question. A role that has no name, or a question for one, is asked as it is.
    pub fn template_question(&self, trigger: &str) -> String {
        if self.name.is_empty() || self.name.ends_with('?') {
            return self.question.clone();
        }
        let words = self.question.to_lowercase();
        let wh_word = words.split(|c: char| !c.is_alphabetic()).find_map(|word| match word {
            "who" | "whom" | "whose" => Some("Who"),
            "what" | "which" | "why" => Some("What"),
            "where" => Some("Where"),
            "when" => Some("When"),
            "how" => Some("How"),
            _ => None,
        });
        format!("{} is the {} of the event {trigger}?", wh_word.unwrap_or("What"), name_in_words(&self.name))
    }
}

impl Sources {
    pub fn names_corpus(&self, corpus: &str) -> bool {
        self.patterns(corpus).next().is_some()
    }

    pub fn matches(&self, corpus: &str, label: &str) -> bool {
        self.patterns(corpus).any(|pattern| WildMatch::new(pattern).matches(label))
    }

    fn patterns(&self, corpus: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(move |source| source.strip_prefix(corpus)?.strip_prefix(':'))
    }
}

impl SpanStyle {
    pub const ALL: [Self; 3] = [Self::Head, Self::Phrase, Self::Clause];
}

impl fmt::Display for SpanStyle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl From<Mistake> for OntologyError {
    fn from(mistake: Mistake) -> Self {
        Self(vec![mistake])
    }
}

impl fmt::Display for OntologyError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Mistake::to_string).collect::<Vec<_>>().join("\nerror: "))
    }
}
