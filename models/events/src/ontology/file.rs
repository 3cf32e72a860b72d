//! Reads an ontology's TOML, follows `extends`, and reports mistakes by line.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::de::{MapAccess, Visitor, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::{BUILT_IN, EventType, FORMAT, Ontology, OntologyError, Role, Sources, SpanStyle};
use crate::Mistake;
use crate::mistake::{parse_versioned, read_text};

type Table<T> = IndexMap<Spanned<String>, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    name: Option<String>,
    description: Option<String>,
    extends: Option<Spanned<String>>,
    spans: Option<SpanStyle>,
    #[serde(default)]
    roles: Table<RoleEntry>,
    #[serde(default)]
    types: Table<TypeEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `description` and `roles`")]
struct TypeEntry {
    description: Option<String>,
    #[serde(default)]
    from: Vec<Spanned<String>>,
    #[serde(default)]
    roles: Table<RoleEntry>,
}

/// A role is written as a table, or as its question alone.
struct RoleEntry(RoleTable);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RoleTable {
    question: Option<String>,
    #[serde(default)]
    from: Vec<Spanned<String>>,
}

/// An ontology that another may still extend, so the roles of every type are kept apart.
#[derive(Default)]
pub(super) struct Layers {
    name: String,
    description: String,
    spans: SpanStyle,
    shared_roles: Vec<Role>,
    types: Vec<EventType>,
}

impl Layers {
    pub fn finish(self) -> Ontology {
        let Self { name, description, spans, shared_roles, mut types } = self;
        for event_type in &mut types {
            for shared in &shared_roles {
                match event_type.roles.iter_mut().find(|role| role.name == shared.name) {
                    Some(role) if role.question.is_empty() => {
                        role.question = shared.question.clone();
                        role.from.0.extend(shared.from.0.iter().cloned());
                    }
                    Some(role) => role.from.0.extend(shared.from.0.iter().cloned()),
                    None => event_type.roles.push(shared.clone()),
                }
            }
        }
        Ontology { name, description, spans, types }
    }
}

/// `open` holds the files that are waiting for this one.
pub(super) fn load(folder: &Path, name: &str, open: &mut Vec<PathBuf>) -> Result<Layers, OntologyError> {
    if let Some((_, text)) = BUILT_IN.iter().find(|(built_in, _)| built_in.eq_ignore_ascii_case(name)) {
        return parse(Path::new(name), text, open);
    }
    let path = folder.join(name);
    let Ok(identity) = path.canonicalize() else {
        let names = Ontology::built_in_names().collect::<Vec<_>>().join(", ");
        let mistake = Mistake::new(path.display(), "no such ontology or file");
        return Err(mistake.help(format!("name a TOML file, or one of {names}")).into());
    };
    if open.contains(&identity) {
        return Err(Mistake::new(path.display(), "it extends itself").into());
    }
    open.push(identity);
    parse(&path, &read_text(&path)?, open)
}

pub(super) fn parse(path: &Path, text: &str, open: &mut Vec<PathBuf>) -> Result<Layers, OntologyError> {
    let mut reader = Reader { origin: path.display().to_string(), text, mistakes: Vec::new() };
    let file = reader.parse_file()?;
    let mut layers = match &file.extends {
        None => Layers::default(),
        Some(parent) => {
            load(path.parent().unwrap_or(Path::new("")), parent.get_ref(), open).map_err(|error| {
                let place = |mistake: Mistake| match mistake.line {
                    Some(_) => mistake,
                    None => {
                        let cause = format!("cannot extend \"{parent}\": {}", mistake.cause);
                        Mistake { help: mistake.help, ..reader.mistake(parent.span(), cause) }
                    }
                };
                OntologyError(error.0.into_iter().map(place).collect())
            })?
        }
    };
    layers.name = file.name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
    layers.description = file.description.unwrap_or_default();
    layers.spans = file.spans.unwrap_or(layers.spans);
    reader.add_roles(&mut layers.shared_roles, file.roles, &[]);
    for (name, entry) in file.types {
        reader.add_type(&mut layers, name, entry);
    }
    if layers.types.is_empty() {
        let help = "add a table such as [types.flood] with a `description`";
        reader.mistakes.push(Mistake::new(&reader.origin, "the ontology has no types").on_line(1).help(help));
    }
    reader.mistakes.sort_by_key(|mistake| mistake.line);
    if reader.mistakes.is_empty() { Ok(layers) } else { Err(OntologyError(reader.mistakes)) }
}

struct Reader<'a> {
    origin: String,
    text: &'a str,
    mistakes: Vec<Mistake>,
}

impl Reader<'_> {
    fn mistake(&self, place: Range<usize>, cause: impl fmt::Display) -> Mistake {
        Mistake::new(&self.origin, cause).at_byte(self.text, place.start)
    }

    fn report(&mut self, place: Range<usize>, cause: String, help: &str) {
        self.mistakes.push(self.mistake(place, cause).help(help));
    }

    fn parse_file(&self) -> Result<File, Mistake> {
        parse_versioned(&self.origin, self.text, "ontology", FORMAT).map_err(|mistake| {
            let line = mistake.line.and_then(|line| self.text.lines().nth(line - 1)).unwrap_or_default();
            if mistake.cause.starts_with("unknown field") && line.trim_start().starts_with("[types.") {
                mistake.help("put a name that has a dot in quotes, as in [types.\"life.die\"]")
            } else {
                mistake
            }
        })
    }

    fn add_type(&mut self, layers: &mut Layers, name: Spanned<String>, entry: TypeEntry) {
        self.check_name(&name);
        let index =
            layers.types.iter().position(|known| known.name == *name.get_ref()).unwrap_or_else(|| {
                layers.types.push(EventType { name: name.get_ref().clone(), ..EventType::default() });
                layers.types.len() - 1
            });
        let event_type = &mut layers.types[index];
        if let Some(description) = entry.description {
            event_type.description = description.trim().into();
        }
        if event_type.description.is_empty() {
            let help = "add `description = \"...\"`, a sentence that says what happens";
            self.report(name.span(), format!("type \"{name}\" has no description"), help);
        }
        self.check_length(&name, &event_type.description);
        self.add_sources(&mut event_type.from, entry.from);
        self.add_roles(&mut event_type.roles, entry.roles, &layers.shared_roles);
    }

    fn add_roles(&mut self, roles: &mut Vec<Role>, entries: Table<RoleEntry>, shared: &[Role]) {
        for (name, RoleEntry(entry)) in entries {
            self.check_name(&name);
            let is_this = |role: &Role| role.name == *name.get_ref();
            let index = roles.iter().position(is_this).unwrap_or_else(|| {
                roles.push(Role {
                    name: name.get_ref().clone(),
                    question: String::new(),
                    from: Sources::default(),
                });
                roles.len() - 1
            });
            let role = &mut roles[index];
            if let Some(question) = entry.question {
                role.question = question.trim().into();
            }
            if role.question.is_empty() && !shared.iter().any(is_this) {
                let help = "add a question in plain words, such as `question = \"Who was harmed?\"`";
                self.report(name.span(), format!("role \"{name}\" has no question"), help);
            }
            self.check_length(&name, &role.question);
            self.add_sources(&mut role.from, entry.from);
        }
    }

    fn add_sources(&mut self, sources: &mut Sources, entries: Vec<Spanned<String>>) {
        for source in entries {
            if !source.get_ref().contains(':') {
                let help = "write it as corpus:label, such as \"rams:life.die.*\"";
                self.report(source.span(), format!("\"{source}\" in `from` names no corpus"), help);
            }
            sources.0.push(source.into_inner());
        }
    }

    fn check_name(&mut self, name: &Spanned<String>) {
        if !name.get_ref().contains(char::is_alphanumeric) {
            self.report(name.span(), format!("\"{name}\" is not a name"), "use at least one letter or digit");
        }
    }

    fn check_length(&mut self, name: &Spanned<String>, wording: &str) {
        const MOST_CHARS: usize = 400;
        if name.get_ref().chars().count() + wording.chars().count() > MOST_CHARS {
            let cause = format!("\"{name}\" and its wording are longer than {MOST_CHARS} characters");
            self.report(name.span(), cause, "one short sentence works best");
        }
    }
}

impl<'de> Deserialize<'de> for RoleEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct QuestionOrTable;

        impl<'de> Visitor<'de> for QuestionOrTable {
            type Value = RoleTable;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a question, or a table with a `question`")
            }

            fn visit_str<E>(self, question: &str) -> Result<RoleTable, E> {
                Ok(RoleTable { question: Some(question.into()), from: Vec::new() })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<RoleTable, A::Error> {
                RoleTable::deserialize(MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_any(QuestionOrTable).map(Self)
    }
}
