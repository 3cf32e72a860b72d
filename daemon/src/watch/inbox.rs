//! What a folder's thread has been told. File events are only hints: they say where to look, and when.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// Past this many, the whole folder is scanned instead.
const MOST_HINTS: usize = 10_000;

/// A file that is written without a pause is read this often all the same.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Hints that fall due within this time of each other share one walk.
const GATHERING: Duration = Duration::from_millis(25);

/// What has just happened to a file, and so how long to leave it alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    /// It was closed, renamed or removed.
    Finished,
    /// There is no telling whether more will come.
    Touched,
    /// It was written to and is still open.
    Writing,
}

impl Activity {
    pub fn quiet(self) -> Duration {
        Duration::from_millis(match self {
            Self::Finished => 50,
            Self::Touched => 250,
            Self::Writing => 2000,
        })
    }
}

#[derive(Default)]
pub struct Orders {
    /// Look at the whole folder.
    pub scan: bool,
    /// Read the settings again.
    pub reload: bool,
    pub stop: bool,
    /// Why indexing cannot go on for now.
    pub fault: Option<String>,
    pub paths: BTreeSet<PathBuf>,
}

impl Orders {
    fn are_pressing(&self) -> bool {
        self.scan || self.reload || self.stop || self.fault.is_some()
    }
}

struct Hint {
    activity: Activity,
    first: Instant,
    due: Instant,
}

#[derive(Default)]
struct Unread {
    orders: Orders,
    hints: HashMap<PathBuf, Hint>,
    /// Whether the thread is acting on what it last took.
    is_busy: bool,
}

#[derive(Default)]
pub struct Inbox {
    unread: Mutex<Unread>,
    arrived: Condvar,
}

impl Inbox {
    pub fn order(&self, order: impl FnOnce(&mut Orders)) {
        order(&mut self.unread.lock().orders);
        self.arrived.notify_one();
    }

    pub fn hint(&self, path: PathBuf, mut activity: Activity) {
        let (mut unread, now) = (self.unread.lock(), Instant::now());
        let earlier = unread.hints.get(&path);
        if activity == Activity::Touched && earlier.is_some_and(|it| it.activity == Activity::Writing) {
            activity = Activity::Writing;
        }
        let first = earlier.map_or(now, |earlier| earlier.first);
        let due = (now + activity.quiet()).min(first + LONGEST_WAIT);
        if earlier.is_some() || unread.hints.len() < MOST_HINTS {
            unread.hints.insert(path, Hint { activity, first, due });
        } else {
            unread.orders.scan = true;
        }
        self.arrived.notify_one();
    }

    pub fn is_settling(&self, path: &Path) -> bool {
        self.unread.lock().hints.contains_key(path)
    }

    /// How many files are settling, and whether a scan is wanted or under way.
    pub fn backlog(&self) -> (usize, bool) {
        let unread = self.unread.lock();
        (unread.hints.len(), unread.is_busy || unread.orders.are_pressing())
    }

    /// Waits for something to do. At `next_scan`, that is a scan.
    pub fn take(&self, next_scan: Instant) -> Orders {
        let mut unread = self.unread.lock();
        unread.is_busy = false;
        loop {
            let first_due = unread.hints.values().map(|hint| hint.due + GATHERING).min();
            let (wake, now) = (first_due.map_or(next_scan, |due| due.min(next_scan)), Instant::now());
            let is_pressed = unread.orders.are_pressing();
            if is_pressed || wake <= now {
                let mut orders = std::mem::take(&mut unread.orders);
                orders.paths.extend(unread.hints.extract_if(|_, hint| hint.due <= now).map(|(path, _)| path));
                // A scan that is only routine does not count as work to wait for.
                unread.is_busy = is_pressed || !orders.paths.is_empty();
                orders.scan |= next_scan <= now;
                return orders;
            }
            self.arrived.wait_until(&mut unread, wake);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_hints_becomes_one_scan() {
        let inbox = Inbox::default();
        (0..2 * MOST_HINTS).for_each(|file| inbox.hint(file.to_string().into(), Activity::Writing));
        assert_eq!(inbox.backlog(), (MOST_HINTS, true));
        assert!(inbox.take(Instant::now() + Duration::from_secs(600)).scan);
    }
}
