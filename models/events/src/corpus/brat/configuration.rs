//! `annotation.conf`: the types and roles that brat offers. brat allows only letters, digits, `_` and
//! `-` in their names, so comments keep the real ones.

use std::collections::HashMap;
use std::fmt;

use indexmap::{IndexMap, IndexSet};

use super::{ARGUMENT, EVIDENCE, FRAME, MODALITY};
use crate::{FrameRoles, Modality};

const NAME_COMMENT: &str = "# eventlens-name ";

#[derive(Default)]
pub struct Configuration {
    /// How brat spells each name.
    spellings: IndexMap<String, String>,
    /// The roles of each type, as brat spells them.
    types: IndexMap<String, IndexSet<String>>,
}

impl Configuration {
    /// Adds a type and some of its roles, and gives brat's spelling of each.
    pub fn declare<'a>(
        &mut self,
        event_type: &str,
        roles: impl Iterator<Item = &'a str>,
    ) -> (String, Vec<String>) {
        let event_type = self.spelling(event_type);
        let roles: Vec<_> = roles.map(|role| self.spelling(role)).collect();
        self.types.entry(event_type.clone()).or_default().extend(roles.iter().cloned());
        (event_type, roles)
    }

    fn spelling(&mut self, name: &str) -> String {
        if let Some(known) = self.spellings.get(name) {
            return known.clone();
        }
        let mut spelling = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        // brat takes a role's last digits for a count.
        while spelling.ends_with(|c: char| c.is_ascii_digit())
            || [ARGUMENT, FRAME, EVIDENCE].contains(&&*spelling)
            || self.spellings.values().any(|taken| *taken == spelling)
        {
            spelling.push('_');
        }
        self.spellings.insert(name.into(), spelling.clone());
        spelling
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "[entities]\n{ARGUMENT}\n{FRAME}\n{EVIDENCE}\n\n[relations]")?;
        for role in FrameRoles::NAMES {
            writeln!(f, "{FRAME}-{role}\tArg1:{FRAME}, Arg2:{EVIDENCE}")?;
        }
        writeln!(f, "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>\n\n[events]")?;
        for (event_type, roles) in &self.types {
            let roles = Vec::from_iter(roles.iter().map(|role| format!("{role}*:{ARGUMENT}")));
            writeln!(f, "{}", format!("{event_type}\t{}", roles.join(", ")).trim_end())?;
        }
        let modalities = Modality::ALL.map(Modality::name).join("|");
        writeln!(f, "\n[attributes]\n{MODALITY}\tArg:<EVENT>, Value:{modalities}\n")?;
        writeln!(f, "# Keep these lines: they give eventlens the names that its ontology uses.")?;
        let mut renamed = self.spellings.iter().filter(|(name, spelling)| name != spelling);
        renamed.try_for_each(|(name, spelling)| {
            writeln!(f, "{NAME_COMMENT}{spelling} {}", serde_json::json!(name))
        })
    }
}

/// The real names, by brat's spelling.
pub(super) fn names(configuration: &str) -> HashMap<String, String> {
    let name = |line: &str| {
        let (spelling, name) = line.trim().strip_prefix(NAME_COMMENT)?.split_once(' ')?;
        Some((spelling.into(), serde_json::from_str(name).ok()?))
    };
    configuration.split(['\n', '\r']).filter_map(name).collect()
}
