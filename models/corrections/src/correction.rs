//! What is kept about one corrected event.

use std::fmt;

use eventlens_events::{Modality, Ontology};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::quote::Quote;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    pub id: String,
    /// The file, relative to the workspace, with forward slashes.
    pub document: String,
    /// Which document, in a file that holds several.
    pub record: Option<String>,
    pub ontology: String,
    pub(crate) quote: Quote,
    /// Never empty. The last one counts, and the others are there for undoing it.
    pub(crate) steps: Vec<Step>,
}

/// The event as one action left it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub action: Action,
    pub at: Timestamp,
    #[serde(rename = "type")]
    pub event_type: String,
    pub(crate) modality: Option<Modality>,
    /// The roles whose arguments the user has settled. The other arguments are the model's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) reviewed: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) arguments: Vec<QuotedArgument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Accept,
    Reject,
    ChangeType,
    MarkTrigger,
    MarkArgument,
    RemoveArgument,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct QuotedArgument {
    pub role: String,
    pub text: String,
    /// Its first word, counted from the trigger's. Absent if the quote no longer holds it.
    pub word: Option<isize>,
    /// The model's, in a role that is not reviewed.
    pub score: Option<f64>,
}

impl Correction {
    pub fn last_step(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// The trigger's words, with a space between each two.
    pub fn trigger(&self) -> &str {
        &self.quote.trigger
    }

    /// The words of the trigger's sentence, with a space between each two.
    pub fn sentence(&self) -> &str {
        &self.quote.sentence
    }

    /// Whether the event's type is the user's choice, and not the model's.
    pub fn has_chosen_type(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.action, Action::ChangeType | Action::MarkTrigger))
    }

    /// Going by the type lets a correction carry over to an ontology that extends its own.
    pub fn fits(&self, ontology: &Ontology) -> bool {
        ontology.types.iter().any(|known| known.name == self.last_step().event_type)
    }
}

impl Step {
    pub fn has_reviewed(&self, role: &str) -> bool {
        self.reviewed.iter().any(|reviewed| reviewed == role)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
