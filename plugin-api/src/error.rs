//! Why a request failed.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[schemars(rename = "Failure")]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    /// For a person to read. It may end with a line that starts with `help:`.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Code(pub i32);

macro_rules! codes {
    ($($name:ident = $code:literal, $meaning:literal;)*) => {
        impl Code {
            $(#[doc = $meaning] pub const $name: Self = Self($code);)*
            pub(crate) const ALL: &[(&str, Self, &str)] = &[$((stringify!($name), Self::$name, $meaning)),*];
        }
    };
}

codes! {
    PARSE = -32700, "The message is not JSON, or its header is broken.";
    INVALID_REQUEST = -32600, "The message is not a JSON-RPC 2.0 request.";
    NO_SUCH_METHOD = -32601, "There is no such method.";
    INVALID_PARAMS = -32602, "A parameter is missing, unknown or wrong.";
    INTERNAL = -32603, "A fault in eventlens itself.";
    CANCELLED = -32800, "The request was cancelled.";
    CHANGED = -32801, "The buffer changed before its events were ready.";
    PROTOCOL = 1, "The client needs another protocol version.";
    TOO_LARGE = 2, "The message is over the size limit.";
    BUSY = 3, "A queue is full. Try again later.";
    NOT_FOUND = 4, "There is no such folder, document, buffer, event or subscription.";
    UNREADABLE = 5, "The document cannot be read, or no model supports its language.";
    MODEL = 6, "The model cannot be loaded or run.";
    STORAGE = 7, "The index or another file cannot be read or written.";
    CURSOR_EXPIRED = 8, "The changes after this cursor are no longer known. Query again, and subscribe anew.";
    STALLED = 9, "The subscriber stopped reading.";
    DISCONNECTED = 10, "The connection closed. Only clients make this error.";
}

impl Code {
    pub fn because(self, message: impl Display) -> Error {
        Error { code: self, message: message.to_string() }
    }
}
