//! Which reader a file needs.

use std::path::Path;

use eventlens_events::text::decode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Markdown,
    Html,
    Pdf,
    Docx,
    Jsonl,
    /// CSV or TSV.
    Table,
}

/// The openings of files that people take for documents, and what to tell them.
const FOREIGN: &[(&[u8], &str)] = &[
    (
        b"\xd0\xcf\x11\xe0",
        "this Office file is encrypted or in the old format; save it as .docx with no password",
    ),
    (b"{\\rtf", "this is an RTF file; save it as .docx or as plain text"),
    (b"\x1f\x8b", "this is a binary file, compressed with gzip; unpack it first"),
];

/// Whether a file in a folder is one to read. Only its name is looked at, so it need not exist.
pub fn is_document(path: &Path) -> bool {
    Kind::of_path(path).is_some() && !is_lock_file(path) && !path.ends_with(super::ALIASES_FILE)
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
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "pdf" => Some(Self::Pdf),
            "docx" => Some(Self::Docx),
            "jsonl" | "ndjson" | "jsonlines" => Some(Self::Jsonl),
            "csv" | "tsv" => Some(Self::Table),
            _ => None,
        }
    }

    /// The kind of a stream that opens with `head`, where its name says `named`. `has_columns` is
    /// whether the user has named a column.
    pub(super) fn of_content(head: &[u8], named: Option<Self>, has_columns: bool) -> Result<Self, String> {
        if let Some((_, cause)) = FOREIGN.iter().find(|(opening, _)| head.starts_with(opening)) {
            return Err((*cause).into());
        }
        match named {
            _ if head.starts_with(b"%PDF-") => return Ok(Self::Pdf),
            _ if head.starts_with(b"PK\x03\x04") => return Ok(Self::Docx),
            Some(kind @ (Self::Pdf | Self::Docx)) => return Ok(kind),
            _ => {}
        }
        let head = decode(head);
        if is_binary(&head) {
            return Err("this is a binary file, not text (or it is UTF-16 with no byte order mark)".into());
        }
        let opening: String = head.chars().filter(|c| !c.is_whitespace()).take(16).collect();
        let opens_with = |marks: &[&str]| marks.iter().any(|mark| opening.to_lowercase().starts_with(mark));
        Ok(match named {
            Some(kind) => kind,
            None if opens_with(&["{\"", "[{\""]) => Self::Jsonl,
            None if opens_with(&["<!doctypehtml", "<html"]) => Self::Html,
            None if has_columns => Self::Table,
            None => Self::Text,
        })
    }
}

/// Real text has a stray control character now and then. In random bytes, one in ten is one.
fn is_binary(head: &str) -> bool {
    let is_odd = |c: &char| c.is_ascii_control() && !c.is_whitespace() && *c != '\x1b';
    head.chars().filter(is_odd).count() > 1 + head.chars().count() / 50
}
