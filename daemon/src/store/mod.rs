//! The index and the cache. Only this module knows SQL, and all that it holds can be made again.

mod cache;
mod changes;
mod database;
mod days;
mod frames;
mod index;
mod reports;
mod search;
mod tally;
mod terms;

pub use self::cache::Cache;
pub use self::changes::{Change, Cursor};
pub use self::frames::IndexedFrame;
pub use self::index::{FileRecord, FileState, Index, IndexedDocument, IndexedEvent, Remarks};
pub use self::search::{Found, Search};
pub use self::tally::Tally;
pub use self::terms::words;
