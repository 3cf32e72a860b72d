//! Writes an ontology as TOML that reads back the same.

use toml::Value;

use super::{FORMAT, Ontology, Sources};

impl Ontology {
    pub fn to_toml(&self) -> String {
        let mut lines = vec![
            format!("format = {FORMAT}"),
            format!("name = {}", Value::from(self.name.as_str())),
            format!("description = {}", Value::from(self.description.as_str())),
            format!("spans = \"{}\"", self.spans),
        ];
        for event_type in &self.types {
            lines.push(format!("\n[types.{}]", key(&event_type.name)));
            lines.push(format!("description = {}", Value::from(event_type.description.as_str())));
            lines.extend(from(&event_type.from));
            for role in &event_type.roles {
                let question = Value::from(role.question.as_str());
                lines.push(match from(&role.from) {
                    Some(from) => format!("roles.{} = {{ question = {question}, {from} }}", key(&role.name)),
                    None => format!("roles.{} = {question}", key(&role.name)),
                });
            }
        }
        lines.join("\n") + "\n"
    }
}

fn from(sources: &Sources) -> Option<String> {
    (!sources.0.is_empty()).then(|| format!("from = {}", Value::from(sources.0.clone())))
}

/// A name as a TOML key, quoted where it must be.
fn key(name: &str) -> String {
    let table = toml::Table::from_iter([(name.to_owned(), Value::from(0))]);
    table.to_string().trim_end_matches(" = 0\n").to_owned()
}
