//! How much a reader takes on.

use std::io::Read;

const MB: usize = 1 << 20;

/// The text of one document, as UTF-8.
pub const TEXT_BYTES: usize = 64 * MB;

/// A file that is one document. A collection may be of any size.
pub const FILE_BYTES: usize = 256 * MB;

pub fn check_text(bytes: usize) -> Result<(), String> {
    if bytes > TEXT_BYTES { Err(too_large("its text", TEXT_BYTES)) } else { Ok(()) }
}

pub fn too_large(what: &str, limit: usize) -> String {
    format!("{what} is larger than the limit of {} MB", limit / MB)
}

pub fn read_whole(stream: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    stream.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() > FILE_BYTES { Err(too_large("the file", FILE_BYTES)) } else { Ok(bytes) }
}
