//! Watched folders. Each has a keeper, which compares it with the index and queues what differs. The
//! indexer's workers take files from that queue.

mod drive;
mod folders;
mod inbox;
mod indexer;
mod keeper;
mod listener;
mod queue;
mod sentry;
mod settings;
mod walk;

pub use self::drive::stamp;
pub use self::folders::{Folder, Folders};
pub use self::indexer::digest;
pub use self::queue::Queue;
pub use self::sentry::Sentry;
pub use self::settings::{Choices, Settings, SettingsFile, globs};
