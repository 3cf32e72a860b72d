//! Requests that run the model.

use crate::Token;

crate::parameters! {
    /// Finds the events in a text, or only the arguments of given triggers.
    pub struct Extract {
        pub text: String,
        pub triggers: Option<Vec<GivenTrigger>>,
        pub ontology: Option<OntologyChoice>,
        /// A shipped model's name, or a model's folder.
        pub model: Option<String>,
        pub progress: Option<Token>,
    }

    pub struct GivenTrigger {
        #[serde(rename = "type")]
        pub event_type: String,
        pub start: usize,
        pub end: usize,
    }

    /// Gets a document's events: from an open buffer, else from the index, else by reading the file.
    pub struct GetDocument {
        /// The `uri` or `path` of a buffer, or the absolute path of a file.
        pub path: String,
        /// Which document, in a file that holds several. The default is the first.
        pub id: Option<String>,
        #[serde(default)]
        pub with_text: bool,
        pub progress: Option<Token>,
    }

    /// Asks any question about one event. Give `text` or `path`, and `event` or `trigger`.
    pub struct Ask {
        pub question: String,
        pub text: Option<String>,
        /// With `id`, as in `eventlens/document`.
        pub path: Option<String>,
        pub id: Option<String>,
        /// An event's id.
        pub event: Option<String>,
        pub trigger: Option<GivenTrigger>,
        pub ontology: Option<OntologyChoice>,
        pub model: Option<String>,
    }

    /// Lists the built-in ontologies and those of the watched folders.
    pub struct ListOntologies {
        /// List only the one that applies to this buffer or file.
        pub path: Option<String>,
    }
}

crate::wire_types! {
    #[serde(untagged, expecting = "`ontology` is a name, an absolute path, or {\"toml\": TEXT}")]
    pub enum OntologyChoice {
        /// A built-in ontology's name, or the absolute path of a TOML file.
        Named(String),
        /// The text of an ontology file.
        Inline { toml: String },
    }

    /// In the order of the text. There are none if the words near the trigger give no answer.
    pub struct Answers {
        pub answers: Vec<Answer>,
    }

    pub struct Answer {
        pub text: String,
        pub start: usize,
        pub end: usize,
        pub score: f32,
    }

    pub struct Ontologies {
        pub ontologies: Vec<Ontology>,
    }

    pub struct Ontology {
        pub name: String,
        pub description: String,
        pub types: Vec<EventType>,
    }

    pub struct EventType {
        pub name: String,
        pub description: String,
        pub roles: Vec<Role>,
    }

    pub struct Role {
        pub name: String,
        pub question: String,
    }
}
