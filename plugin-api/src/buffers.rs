//! Texts that are being edited. A buffer belongs to its connection, and its messages apply in order.

use crate::{Error, Event, Frame, OntologyChoice, Span};

crate::parameters! {
    /// Opens a buffer, or replaces the one with this `uri`. `eventlens/bufferEvents` follows.
    pub struct OpenBuffer {
        /// Any name that is unique on this connection.
        pub uri: String,
        /// The file that it stands for. Its watched folder chooses the ontology and the model.
        pub path: Option<String>,
        /// Which document of that file, if it holds several.
        pub id: Option<String>,
        /// Whether the text is Markdown. The default goes by the extension of `path`.
        pub markdown: Option<bool>,
        pub version: i32,
        pub text: String,
        /// What is on screen.
        pub focus: Option<Span>,
        pub ontology: Option<OntologyChoice>,
        pub model: Option<String>,
    }

    /// Edits a buffer and drops the work on its last version. If an edit does not fit, none applies.
    pub struct ChangeBuffer {
        pub uri: String,
        /// Must be higher than the last.
        pub version: i32,
        /// Each applies to the text that the one before it left.
        pub edits: Vec<Edit>,
        /// What is on screen. The default is what was on screen before.
        pub focus: Option<Span>,
    }

    pub struct Edit {
        /// What to replace. The default is the whole text.
        pub span: Option<Span>,
        pub text: String,
    }

    /// Says what is on screen now, so that it comes first if the buffer's events are not complete.
    pub struct FocusBuffer {
        pub uri: String,
        pub focus: Span,
    }

    /// Closes a buffer and drops the work on it.
    pub struct CloseBuffer {
        pub uri: String,
    }
}

crate::wire_types! {
    /// A buffer's events. Parts may come first: the edited sentences, then what is on screen, then any
    /// other stretch as the model finishes it. The whole comes last, unless another version overtakes it.
    pub struct BufferEvents {
        pub uri: String,
        pub version: i32,
        /// These replace the events whose triggers start in this stretch. Absent for the whole buffer.
        pub part: Option<Span>,
        pub events: Vec<Event>,
        /// Why there are none.
        pub error: Option<Error>,
    }

    /// A buffer's frames, with the main one first. They follow the whole of its events, unless those have an error.
    pub struct BufferFrames {
        pub uri: String,
        pub version: i32,
        pub frames: Vec<Frame>,
    }
}
