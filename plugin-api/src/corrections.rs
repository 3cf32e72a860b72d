//! The user's corrections, which override the model in every result.

use crate::{Mention, Span};

crate::parameters! {
    /// Corrects one event, given as `event` or `trigger`. Open buffers and the index follow.
    pub struct Correct {
        /// With `id`, as in `eventlens/document`.
        pub path: String,
        pub id: Option<String>,
        /// The version of the buffer that the offsets are for. With another, the request fails.
        pub version: Option<i32>,
        pub action: Action,
        /// An event's id.
        pub event: Option<String>,
        /// Where the event's trigger is, or for `mark-trigger`, where it is to be.
        pub trigger: Option<Span>,
        /// For `change-type` and `mark-trigger`.
        #[serde(rename = "type")]
        pub event_type: Option<String>,
        /// With `argument`, for `mark-argument` and `remove-argument`.
        pub role: Option<String>,
        pub argument: Option<Span>,
        /// Where to keep corrections if no folder above the document has them or is watched. The
        /// default is the document's own folder.
        pub workspace: Option<String>,
    }

    /// Takes back the last step of a correction, and gives the correction as it was before that.
    pub struct Undo {
        /// With `id`, a buffer or document. Or the folder that has the corrections.
        pub path: String,
        pub id: Option<String>,
        /// A correction's id. The default is the latest of those that `eventlens/corrections` lists.
        pub correction: Option<String>,
    }

    /// Lists corrections from the oldest, also those whose text is gone.
    pub struct ListCorrections {
        /// With `id`, a buffer or document. Or a folder, for all of its documents.
        pub path: String,
        pub id: Option<String>,
    }

    /// Says that a buffer has been saved, so that its corrections quote the saved text from now on.
    pub struct SaveBuffer {
        pub uri: String,
    }
}

crate::wire_types! {
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum Action {
        /// The event and the arguments that it has are right.
        #[default]
        Accept,
        /// The trigger's words are no event.
        Reject,
        ChangeType,
        MarkTrigger,
        /// Adds an argument, in place of any in that role that it overlaps.
        MarkArgument,
        RemoveArgument,
    }

    pub struct Corrections {
        pub corrections: Vec<Correction>,
    }

    /// All that the user has said about one event.
    pub struct Correction {
        pub id: String,
        /// The file that has its text, or that last had it.
        pub path: String,
        /// The document's id, in a file that holds several.
        pub document: Option<String>,
        pub ontology: String,
        /// That of its last step.
        pub action: Action,
        #[serde(rename = "type")]
        pub event_type: String,
        /// The trigger's words and their sentence, as they were last seen.
        pub words: String,
        pub sentence: String,
        /// Absent if the text is gone.
        pub trigger: Option<Mention>,
        /// Where it starts, as in a hit.
        pub line: Option<usize>,
        pub column: Option<usize>,
        /// The text of each argument that the user gave and that is gone.
        pub lost_arguments: Vec<String>,
    }
}
