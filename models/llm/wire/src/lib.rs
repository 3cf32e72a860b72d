//! What eventlens and eventlens-llm say to each other, as lines of JSON.
//!
//! The program writes [`VERSION`] once its model is loaded. Then, for each list of [`Request`]s that it
//! reads, it writes one [`Reply`] a request, as each is finished. It ends when its input is closed.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Raise it when the same request would be answered differently: cached answers depend on it too.
pub const VERSION: u32 = 1;

/// The most requests that are worked on at once. They are begun in order.
pub const LANES: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub prompt: Prompt,
    /// The longest answer.
    pub max_tokens: usize,
    /// Without it, the likeliest token is taken.
    pub sampling: Option<Sampling>,
    pub form: Option<Form>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prompt {
    /// The user's and the model's turns, beginning and ending with the user's. Tokens such as
    /// `<|im_end|>` stay text in them.
    Turns(Vec<String>),
    /// Numbers in the model's vocabulary, to which nothing is added.
    Pieces(Vec<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampling {
    pub temperature: f32,
    pub seed: u64,
}

/// Lines for the model to complete, each with a span of a text or with the refusal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    /// How each line begins.
    pub leads: Vec<String>,
    /// The words of each sentence, each with the space before it, if it has one.
    pub sentences: Vec<Vec<String>>,
    /// The most words in a span.
    pub longest: usize,
    pub refusal: String,
}

impl Request {
    pub fn new(prompt: impl Into<String>, max_tokens: usize) -> Self {
        Self::from_turns(vec![prompt.into()], max_tokens)
    }

    pub fn from_turns(turns: Vec<String>, max_tokens: usize) -> Self {
        Self { prompt: Prompt::Turns(turns), max_tokens, sampling: None, form: None }
    }

    pub fn from_pieces(pieces: Vec<u32>, max_tokens: usize) -> Self {
        Self { prompt: Prompt::Pieces(pieces), max_tokens, sampling: None, form: None }
    }

    pub fn sampled(self, temperature: f32, seed: u64) -> Self {
        Self { sampling: Some(Sampling { temperature, seed }), ..self }
    }
}

/// Each turn with its speaker, as chat templates and servers name them.
pub fn with_speakers(turns: &[String]) -> impl Iterator<Item = (&'static str, &str)> {
    ["user", "assistant"].into_iter().cycle().zip(turns.iter().map(String::as_str))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// The request's place in its list.
    pub index: usize,
    pub outcome: Outcome,
}

pub type Outcome = Result<String, Failure>;

/// Why one request has no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    TooLong {
        tokens: usize,
        limit: usize,
    },
    /// The model had not stopped after `max_tokens`.
    Unfinished,
    Failed(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLong { tokens, limit } => {
                write!(f, "the prompt has {tokens} tokens, and there is room for {limit}")
            }
            Self::Unfinished => write!(f, "the model did not end its answer"),
            Self::Failed(cause) => write!(f, "{cause}"),
        }
    }
}

impl std::error::Error for Failure {}
