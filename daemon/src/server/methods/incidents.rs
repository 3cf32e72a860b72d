//! The incident table of the watched folders. It is made when it is first asked for, and then follows the
//! index's log.

use std::path::Path;
use std::sync::Arc;

use eventlens_events::Mistake;
use eventlens_incidents::{Changes, Selection, Table};
use eventlens_plugin_api::wire::Frame;
use eventlens_plugin_api::*;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::broadcast;
use tokio::task::block_in_place;

use super::search::page_length;
use super::{absolute, subscription};
use crate::incidents::Ledger;
use crate::server::connection::{Call, Connection};
use crate::server::{Daemon, real_path};
use crate::store::Cursor;

/// With more rows than this in one notice, or more notices than this unread, a subscriber is told to list again.
const MOST_SENT: usize = 256;

pub struct IncidentTable {
    state: Mutex<State>,
    notices: broadcast::Sender<Arc<IncidentsChanged>>,
}

#[derive(Default)]
struct State {
    ledger: Ledger,
    /// How far the log has been read.
    cursor: Option<Cursor>,
    /// The table as it is with a request's own file of aliases, until its last page has been read.
    paged: Option<(String, Table)>,
}

impl Default for IncidentTable {
    fn default() -> Self {
        Self { state: Mutex::default(), notices: broadcast::Sender::new(MOST_SENT) }
    }
}

fn refused(mistake: Mistake) -> Error {
    Code::INVALID_PARAMS.because(mistake)
}

impl State {
    /// Whether it could follow the log. If not, it has read all of the index.
    fn catch_up(&mut self, daemon: &Daemon) -> Result<bool> {
        let index = &daemon.index;
        while let Some(cursor) = &self.cursor {
            let changes = match index.changes_after(cursor) {
                Err(error) if error.code == Code::CURSOR_EXPIRED => break,
                changes => changes?,
            };
            if changes.is_empty() {
                return Ok(true);
            }
            for change in changes {
                self.ledger.table.remove(&change.path, &change.name);
                index.reports(Some((&change.path, &change.name)), |path, it| {
                    self.ledger.add(path.as_ref(), it)
                })?;
                self.cursor = Some(change.cursor);
            }
        }
        // A change between these two reads is met again in the log, which does no harm.
        let (cursor, mut ledger) = (index.cursor()?, Ledger::default());
        index.reports(None, |path, report| ledger.add(path.as_ref(), report))?;
        *self = Self { ledger, cursor: Some(cursor), paged: None };
        Ok(false)
    }
}

/// The table as the index and the files now have it. Subscribers are told what has changed.
fn current(daemon: &Daemon, looks_again: bool) -> Result<MutexGuard<'_, State>> {
    let IncidentTable { state, notices } = &daemon.incidents;
    let mut state = state.lock();
    let is_followed = state.catch_up(daemon)?;
    if looks_again || !is_followed {
        state.ledger.look_again(daemon.folders.paths());
        state.ledger.folders().for_each(|folder| daemon.sentry.observe(folder));
    }
    let changes = state.ledger.settle(None).map_err(refused)?.filter(|_| is_followed);
    if notices.receiver_count() > 0 && changes != Some(Changes::default()) {
        let notice =
            changes.filter(|it| it.changed.len() <= MOST_SENT).map(|Changes { changed, removed }| {
                IncidentsChanged {
                    changed: changed.iter().filter_map(|id| state.ledger.table.incident(id)).collect(),
                    removed: removed.into_iter().collect(),
                    is_stale: false,
                    subscription: 0,
                }
            });
        notices.send(notice.unwrap_or_else(stale).into()).ok();
    }
    Ok(state)
}

fn stale() -> IncidentsChanged {
    IncidentsChanged { subscription: 0, changed: Vec::new(), removed: Vec::new(), is_stale: true }
}

pub fn list(call: &Call, mut request: ListIncidents) -> Result<Incidents> {
    request.limit = Some(page_length(request.limit)?);
    let (aliases, is_first) = (request.aliases.take(), request.after.is_none());
    let selection = Selection::new(request).map_err(|cause| Code::INVALID_PARAMS.because(cause))?;
    let mut state = current(&call.daemon, true)?;
    let Some(path) = aliases else { return Ok(state.ledger.table.list(&selection)) };
    let table = match state.paged.take().filter(|it| !is_first && it.0 == path) {
        Some((_, table)) => table,
        None => state.ledger.with_aliases(absolute(&path)?).map_err(refused)?,
    };
    let page = table.list(&selection);
    state.paged = page.next.is_some().then_some((path, table));
    Ok(page)
}

pub fn correct(call: &Call, mut request: CorrectIncidents) -> Result<IncidentCorrection> {
    for target in request.targets.iter_mut().filter(|it| Path::new(it).is_absolute()) {
        *target = call.daemon.locate(target)?.display().to_string();
    }
    let root_of = |file: &Path| call.daemon.folders.owner_of(file).map(|folder| real_path(&folder));
    let correction = current(&call.daemon, true)?.ledger.correct(&request, root_of).map_err(refused)?;
    current(&call.daemon, false).map(|_| correction)
}

pub fn corrections(call: &Call, _: ListIncidentCorrections) -> Result<IncidentCorrections> {
    Ok(IncidentCorrections { corrections: current(&call.daemon, true)?.ledger.table.corrections() })
}

pub fn undo(
    call: &Call,
    UndoIncidentCorrection { correction: id }: UndoIncidentCorrection,
) -> Result<IncidentCorrection> {
    let undone = current(&call.daemon, true)?.ledger.table.undo(&id).map_err(refused)?;
    let undone =
        undone.ok_or_else(|| Code::NOT_FOUND.because(format!("the table has no correction {id:?}")))?;
    current(&call.daemon, false).map(|_| undone)
}

/// Apart from the other methods, since its answer must go before its first change.
pub async fn subscribe(connection: &Arc<Connection>, id: Option<Token>, params: serde_json::Value) {
    let daemon = connection.daemon.clone();
    let (mut writes, mut refreshes) = (daemon.index.writes(), daemon.refreshed.subscribe());
    let begun = subscription::number(connection).and_then(|number| {
        crate::server::connection::parameters::<SubscribeIncidents>(params)?;
        block_in_place(|| current(&daemon, true).map(|_held| (number, daemon.incidents.notices.subscribe())))
    });
    let (subscription, mut notices) = match begun {
        Ok(begun) => begun,
        Err(error) => return connection.refuse(id, error).await,
    };
    if id.is_some() {
        connection.send(Frame::response(id.as_ref(), &Ok(SubscribedIncidents { subscription }))).await;
    }
    let subscriber = connection.clone();
    subscription::keep(connection, subscription, async move {
        loop {
            let looks_again = tokio::select! {
                biased;
                notice = notices.recv() => {
                    let notice = IncidentsChanged { subscription, ..notice.map_or_else(|_| stale(), Arc::unwrap_or_clone) };
                    subscriber.send(Frame::call(None, IncidentsChanged::METHOD, &notice)).await;
                    continue;
                }
                _ = refreshes.changed() => true,
                _ = writes.changed() => false,
            };
            // A broken file is reported to whoever lists the table, and its changes wait until it is mended.
            block_in_place(|| current(&daemon, looks_again).map(drop))
                .unwrap_or_else(|it| tracing::warn!("{it}"));
        }
    });
}
