//! The one queue in front of the models. A turn is one pass: a passage, or an event's window.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use eventlens_extractor::MOST_LANES;
use eventlens_plugin_api::{Code, Result};
use parking_lot::{Condvar, Mutex};
use tokio::sync::watch;

/// A request that takes more passes than this is no longer one that someone waits a moment for.
const PASSES_OF_SHORT_REQUEST: u64 = 100;

/// How long a request that starts no pass keeps other work back. Its client may have stopped reading.
const LONGEST_HOLD: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// While one of these lasts, nothing else starts a pass, so it waits once and not at each step.
    Request,
    /// Long requests, and files that were saved just now.
    Soon,
    Backlog,
}

/// Tells work that it is no longer wanted. Clones are one signal.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<watch::Sender<bool>>);

impl Interrupt {
    pub fn set(&self) {
        self.0.send_replace(true);
    }

    pub fn is_set(&self) -> bool {
        *self.0.borrow()
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Code::CANCELLED.because("the request was cancelled")) } else { Ok(()) }
    }

    pub async fn wait(&self) {
        self.0.subscribe().wait_for(|is_set| *is_set).await.ok();
    }
}

pub struct Scheduler {
    lanes: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: BTreeSet<(Priority, u64)>,
    arrivals: u64,
    running: usize,
    /// How many tickets have the first priority.
    requests: usize,
    held_until: Option<Instant>,
    passes: u64,
    is_closed: bool,
}

/// One piece of work's place in the queue.
pub struct Ticket<'a> {
    scheduler: &'a Scheduler,
    priority: Mutex<Priority>,
    passes: AtomicU64,
}

/// The right to run one pass.
pub struct Turn<'a>(&'a Scheduler);

impl Scheduler {
    pub fn new() -> Self {
        Self::with_lanes(rayon::current_num_threads().min(MOST_LANES))
    }

    fn with_lanes(lanes: usize) -> Self {
        Self { lanes, state: Mutex::default(), changed: Condvar::new() }
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }

    pub fn passes(&self) -> u64 {
        self.state.lock().passes
    }

    pub fn ticket(&self, priority: Priority) -> Ticket<'_> {
        if priority == Priority::Request {
            let mut state = self.state.lock();
            state.requests += 1;
            state.held_until = Some(Instant::now() + LONGEST_HOLD);
        }
        Ticket { scheduler: self, priority: priority.into(), passes: AtomicU64::new(0) }
    }

    /// Lets the running passes end and starts no more, so that the process can exit under no model.
    pub fn close(&self) {
        let mut state = self.state.lock();
        state.is_closed = true;
        self.changed.wait_while(&mut state, |state| state.running > 0);
    }
}

impl Ticket<'_> {
    /// Waits for a turn, unless the work is interrupted first.
    pub fn turn(&self, interrupt: &Interrupt) -> Option<Turn<'_>> {
        if self.passes.fetch_add(1, Ordering::Relaxed) == PASSES_OF_SHORT_REQUEST {
            self.step_back();
        }
        let (Scheduler { lanes, state, changed }, priority) = (self.scheduler, *self.priority.lock());
        let mut state = state.lock();
        state.arrivals += 1;
        let place = (priority, state.arrivals);
        state.waiting.insert(place);
        while !interrupt.is_set() {
            let is_next = state.running < *lanes && state.waiting.first() == Some(&place) && !state.is_closed;
            let is_held = |until: &Instant| {
                priority != Priority::Request && state.requests > 0 && Instant::now() < *until
            };
            match state.held_until.filter(is_held) {
                Some(until) => _ = changed.wait_until(&mut state, until),
                None if is_next => break,
                None => changed.wait(&mut state),
            }
        }
        if priority == Priority::Request {
            state.held_until = Some(Instant::now() + LONGEST_HOLD);
        }
        state.waiting.remove(&place);
        changed.notify_all();
        (!interrupt.is_set()).then(|| {
            state.running += 1;
            state.passes += 1;
            Turn(self.scheduler)
        })
    }

    pub fn passes(&self) -> u64 {
        self.passes.load(Ordering::Relaxed)
    }

    fn step_back(&self) {
        let mut priority = self.priority.lock();
        if *priority == Priority::Request {
            *priority = Priority::Soon;
            self.scheduler.state.lock().requests -= 1;
            self.scheduler.changed.notify_all();
        }
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.step_back();
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.state.lock().running -= 1;
        self.0.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_go_first_and_interrupted_work_never_runs() {
        let (scheduler, order) = (Scheduler::with_lanes(1), Mutex::new(Vec::new()));
        let (wanted, dropped) = (Interrupt::default(), Interrupt::default());
        let first = scheduler.ticket(Priority::Backlog);
        let running = first.turn(&wanted);
        std::thread::scope(|scope| {
            let waiters = [
                (Priority::Backlog, &wanted),
                (Priority::Soon, &dropped),
                (Priority::Soon, &wanted),
                (Priority::Request, &wanted),
            ];
            for (priority, interrupt) in waiters {
                let (ticket, order) = (scheduler.ticket(priority), &order);
                scope
                    .spawn(move || ticket.turn(interrupt).map(|_turn| order.lock().push(priority)).is_some());
            }
            while scheduler.state.lock().waiting.len() < waiters.len() {
                std::thread::yield_now();
            }
            dropped.set();
            drop(running);
        });
        assert_eq!(order.into_inner(), [Priority::Request, Priority::Soon, Priority::Backlog]);
    }

    #[test]
    fn a_request_that_is_stuck_does_not_stop_indexing() {
        let scheduler = Scheduler::with_lanes(1);
        let _stuck = scheduler.ticket(Priority::Request);
        assert!(scheduler.ticket(Priority::Backlog).turn(&Interrupt::default()).is_some());
    }
}
