//! Requests that run a language model.

use crate::{GivenTrigger, Mention, OntologyChoice, Token};

crate::parameters! {
    /// Says each sentence of a text in other words, with a language model.
    pub struct Paraphrase {
        pub text: String,
        /// With a seed the words are sampled, and another seed gives others. Without, the likeliest are taken.
        pub seed: Option<u32>,
        /// A language model's absolute path or hub name.
        pub llm: Option<String>,
        pub progress: Option<Token>,
    }

    /// Finds arguments by prompting a language model: zero-shot, or few-shot with `examples`.
    pub struct Prompt {
        pub text: String,
        /// Without these, `model` finds the triggers.
        pub triggers: Option<Vec<GivenTrigger>>,
        #[serde(default)]
        pub examples: Vec<WorkedExample>,
        pub ontology: Option<OntologyChoice>,
        pub model: Option<String>,
        /// A language model's absolute path or hub name.
        pub llm: Option<String>,
        pub progress: Option<Token>,
    }

    /// An event with all of its arguments. Its other roles are shown as having no answer.
    pub struct WorkedExample {
        pub text: String,
        pub trigger: GivenTrigger,
        pub arguments: Vec<GivenArgument>,
    }

    pub struct GivenArgument {
        pub role: String,
        pub start: usize,
        pub end: usize,
    }
}

crate::wire_types! {
    pub struct Paraphrased {
        pub sentences: Vec<ParaphrasedSentence>,
    }

    pub struct ParaphrasedSentence {
        pub original: Mention,
        pub paraphrase: Option<String>,
        /// Why there is no paraphrase.
        pub failure: Option<String>,
    }

    pub struct Prompted {
        pub events: Vec<PromptedEvent>,
    }

    pub struct PromptedEvent {
        #[serde(rename = "type")]
        pub event_type: String,
        pub trigger: Mention,
        /// At most one a role. An answer that is not in the text is left out.
        pub arguments: Vec<PromptedArgument>,
        /// Why its questions were not answered.
        pub failure: Option<String>,
    }

    pub struct PromptedArgument {
        pub role: String,
        pub text: String,
        pub start: usize,
        pub end: usize,
    }
}
