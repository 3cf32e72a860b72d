//! Reading the index: queries, exports and subscriptions.

use crate::{Document, Error, Event, Frame, Token};

crate::parameters! {
    /// Lists the events that meet every condition, in the order in which their files were first indexed.
    #[serde(default)]
    pub struct Query {
        /// Each must be in the event's sentence or arguments. Case and accents do not count.
        pub words: String,
        /// Any of these types, or their subtypes.
        pub types: Vec<String>,
        pub roles: Vec<RoleFilter>,
        /// Any of these globs must match the file or a folder above it. A relative one matches at any depth.
        pub paths: Vec<String>,
        /// Leaves out events, arguments and frames that score less.
        pub min_score: Option<f32>,
        /// The first and the last day, as `2018-01-23`, that an event's `date` may be.
        pub since: Option<String>,
        pub until: Option<String>,
        /// Asks for the events that have no `date`: alone, or as well as those within `since` and `until`.
        pub undated: bool,
        /// The default is 100 and the most is 10,000. An export or a stream has neither.
        pub limit: Option<usize>,
        /// The `next` of the page before.
        pub after: Option<String>,
    }

    /// Asks for an argument.
    #[serde(default)]
    pub struct RoleFilter {
        /// The default is any role.
        pub role: Option<String>,
        /// Words that it must hold, in this order. With none, any argument in the role will do.
        pub text: String,
    }

    /// Writes the results of a query, or one document, in a format of the command line.
    pub struct Export {
        /// `text`, `jsonl`, `csv`, `brat` or `html`.
        pub format: String,
        pub query: Option<Query>,
        /// With `id`, as in `eventlens/document`.
        pub path: Option<String>,
        pub id: Option<String>,
        /// Include each document's text in JSONL.
        #[serde(default)]
        pub with_text: bool,
        /// The absolute path of a file to write, or of a folder for brat. Without it, the result has `content`.
        pub output: Option<String>,
        pub progress: Option<Token>,
    }

    /// Asks for an `eventlens/changed` for each change to the index.
    pub struct Subscribe {
        /// Start after this one. The default is now.
        pub cursor: Option<String>,
    }

    /// Ends a subscription.
    pub struct Unsubscribe {
        pub subscription: u64,
    }
}

crate::wire_types! {
    /// Sends each document that a query matches in an `eventlens/matched`, by path, and then answers.
    #[serde(deny_unknown_fields)]
    pub struct StreamQuery {
        pub query: Query,
        pub token: Token,
    }

    pub struct Page {
        pub hits: Vec<Hit>,
        /// Present if there may be more.
        pub next: Option<String>,
        /// How many events `since` and `until` left out for having no date. Only the first page says.
        pub undated: Option<usize>,
    }

    pub struct Hit {
        pub path: String,
        /// The document's id: its path, unless the file holds several.
        pub id: String,
        /// Where the trigger starts. Both count from 1.
        pub line: usize,
        pub column: usize,
        pub sentence: String,
        pub event: Event,
        /// The frame that draws on this sentence, if one does.
        pub frame: Option<Frame>,
    }

    pub struct Exported {
        pub documents: usize,
        pub events: usize,
        /// With all mentions of one incident in a document counted once.
        #[serde(default)]
        pub distinct_events: usize,
        /// How many events `since` and `until` left out for having no date.
        pub undated: Option<usize>,
        pub content: Option<String>,
    }

    /// A document with its text and frames, and those of its events that a streamed query matches.
    pub struct Matched {
        pub token: Token,
        pub document: Document,
        /// What the reader knows of the document, such as its `path` and `pages`. Only `path` is stable.
        pub source: serde_json::Value,
    }

    pub struct Subscribed {
        pub subscription: u64,
        pub cursor: String,
    }

    /// A change to the index.
    pub struct Changed {
        pub subscription: u64,
        /// Subscribe with this to resume after this change, even across restarts.
        pub cursor: String,
        pub kind: ChangeKind,
        pub path: String,
        /// The document's id. A failure belongs to the whole file, and has its path here.
        pub id: String,
        /// Those that an indexed document has when this is sent.
        pub frames: Vec<Frame>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum ChangeKind {
        Indexed,
        Removed,
        Failed,
    }

    /// The daemon has ended a subscription.
    pub struct SubscriptionEnded {
        pub subscription: u64,
        /// That of the last change that was sent.
        pub cursor: String,
        pub error: Error,
    }
}
