//! Which reader a file needs.

use std::path::Path;

use eventlens_events::text::decode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Markdown,
    Jsonl,
}

/// Whether a file in a folder is one to read. Only its name is looked at, so it need not exist.
pub fn is_document(path: &Path) -> bool {
    Kind::of_path(path).is_some() && !is_lock_file(path)
}

/// Word keeps one of these beside each document that is open.
pub(super) fn is_lock_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"))
}

impl Kind {
    pub fn of_path(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "txt" | "text" => Some(Self::Text),
            "md" | "markdown" | "mdown" | "mkd" => Some(Self::Markdown),
            "jsonl" | "ndjson" | "jsonlines" => Some(Self::Jsonl),
            _ => None,
        }
    }

    /// The kind of a stream that opens with `head`, where its name says `named`.
    pub(super) fn of_content(head: &[u8], named: Option<Self>) -> Result<Self, String> {
        let head = decode(head);
        if head.contains('\0') {
            return Err("this is a binary file, not text".into());
        }
        Ok(named.unwrap_or(if head.trim_start().starts_with('{') { Self::Jsonl } else { Self::Text }))
    }
}
