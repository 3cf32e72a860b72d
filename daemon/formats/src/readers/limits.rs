//! How much a reader takes on.

use std::io::Read;
use std::time::Duration;

const MB: usize = 1 << 20;

/// The text of one document as UTF-8, and one line or row of a collection.
pub const TEXT_BYTES: usize = 64 * MB;

/// A file that is one document. A collection may be of any size.
pub const FILE_BYTES: usize = 256 * MB;

/// One part of a DOCX file, unpacked.
pub const UNPACKED_BYTES: usize = 512 * MB;

/// What the process that reads one file may allocate.
pub const MEMORY_BYTES: usize = 1024 * MB;

/// Elements within elements, in HTML and DOCX.
const DEPTH: usize = 1000;

/// How long the process that reads a file of this size may take.
pub fn time_for(bytes: usize) -> Duration {
    Duration::from_secs(60 + 4 * (bytes / MB) as u64)
}

pub fn check_text(bytes: usize) -> Result<(), String> {
    if bytes > TEXT_BYTES { Err(too_large("its text", TEXT_BYTES)) } else { Ok(()) }
}

pub fn check_file(bytes: u64) -> Result<(), String> {
    if bytes > FILE_BYTES as u64 { Err(too_large("the file", FILE_BYTES)) } else { Ok(()) }
}

pub fn check_depth(depth: usize) -> Result<(), String> {
    if depth > DEPTH {
        Err(format!("its elements are nested deeper than the limit of {DEPTH}"))
    } else {
        Ok(())
    }
}

pub fn too_large(what: &str, limit: usize) -> String {
    format!("{what} is larger than the limit of {} MB", limit / MB)
}

pub fn read_whole(stream: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    stream.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    check_file(bytes.len() as u64)?;
    bytes.shrink_to_fit();
    Ok(bytes)
}
