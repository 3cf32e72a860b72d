//! Subscriptions. Each reads the index's log at its client's pace, so a slow one costs no memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use eventlens_plugin_api::wire::Frame;
use eventlens_plugin_api::*;
use serde_json::Value;
use tokio::task::block_in_place;

use crate::server::connection::{Call, Connection, parameters};
use crate::server::units::stored_frame;
use crate::store::{Change, Cursor};

const MOST_ON_CONNECTION: usize = 64;

/// How long a subscriber may leave its connection full.
const PATIENCE: Duration = Duration::from_secs(10);

static NEXT: AtomicU64 = AtomicU64::new(1);

/// Apart from the other methods, since its answer must go before its first change.
pub async fn subscribe(connection: &Arc<Connection>, id: Option<Token>, params: Value) {
    let index = &connection.daemon.index;
    let begun = parameters(params).and_then(|Subscribe { cursor }| {
        let subscription = number(connection)?;
        let cursor = cursor.map_or_else(|| block_in_place(|| index.cursor()), |cursor| cursor.parse())?;
        block_in_place(|| index.changes_after(&cursor)).map(|_| (subscription, cursor))
    });
    let (subscription, mut cursor) = match begun {
        Ok(begun) => begun,
        Err(error) => return connection.refuse(id, error).await,
    };
    if id.is_some() {
        connection
            .send(Frame::response(id.as_ref(), &Ok(Subscribed { subscription, cursor: cursor.to_string() })))
            .await;
    }
    let subscriber = connection.clone();
    keep(connection, subscription, async move {
        let Err(error) = follow(&subscriber, subscription, &mut cursor).await;
        tracing::warn!("subscription {subscription} has ended: {error}");
        let ended = SubscriptionEnded { subscription, cursor: cursor.to_string(), error };
        subscriber.send(Frame::call(None, SubscriptionEnded::METHOD, &ended)).await;
    });
}

/// For a new subscription, if the connection has room for one.
pub(super) fn number(connection: &Connection) -> Result<u64> {
    if connection.subscriptions.lock().values().filter(|it| !it.is_finished()).count() >= MOST_ON_CONNECTION {
        return Err(Code::BUSY.because(format!("a connection may have {MOST_ON_CONNECTION} subscriptions")));
    }
    Ok(NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Runs a subscription until it is given up.
pub(super) fn keep(
    connection: &Connection,
    subscription: u64,
    work: impl Future<Output = ()> + Send + 'static,
) {
    let mut subscriptions = connection.subscriptions.lock();
    subscriptions.retain(|_, task| !task.is_finished());
    subscriptions.insert(subscription, tokio::spawn(work).abort_handle());
}

pub fn unsubscribe(call: &Call, Unsubscribe { subscription }: Unsubscribe) -> Result<Done> {
    let unknown = || Code::NOT_FOUND.because(format!("this connection has no subscription {subscription}"));
    call.connection.subscriptions.lock().remove(&subscription).ok_or_else(unknown)?.abort();
    Ok(Done {})
}

async fn follow(
    connection: &Connection,
    subscription: u64,
    sent: &mut Cursor,
) -> Result<std::convert::Infallible> {
    let index = &connection.daemon.index;
    let mut writes = index.writes();
    loop {
        let changes = block_in_place(|| index.changes_after(sent))?;
        if changes.is_empty() {
            writes.changed().await.ok();
        }
        for Change { cursor, kind, path, name } in changes {
            let frames = (kind == ChangeKind::Indexed).then(|| block_in_place(|| index.frames(&path, &name)));
            let frames = frames
                .transpose()?
                .iter()
                .flatten()
                .map(|it| stored_frame(it, *connection.unit.lock()))
                .collect();
            let changed = Changed { subscription, cursor: cursor.to_string(), kind, path, id: name, frames };
            let sending = connection.send(Frame::call(None, Changed::METHOD, &changed));
            tokio::time::timeout(PATIENCE, sending).await.map_err(|_| {
                Code::STALLED.because(format!(
                    "the subscriber read nothing for {PATIENCE:?}\nhelp: subscribe again from the cursor"
                ))
            })?;
            *sent = cursor;
        }
    }
}
