//! One client, on a socket or on standard input and output.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use eventlens_plugin_api::wire::{self, Frame, Incoming, Message};
use eventlens_plugin_api::{Code, Error, Notification, Progress, Request, Result, Stage, Token, Unit};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, BufReader};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::{AbortHandle, spawn_blocking};

use super::buffer::Buffer;
use super::{Daemon, Interrupt, methods};

/// A client that does not read holds up only its own work, once this many messages wait for it.
const OUTBOX: usize = 32;
const MOST_RUNNING: usize = 16;
const MOST_UNANSWERED: usize = 1024;

/// How long a closing connection has to take what is left for it.
const LAST_WORDS: Duration = Duration::from_secs(10);

pub struct Connection {
    pub daemon: Arc<Daemon>,
    pub outbox: mpsc::Sender<Frame>,
    pub unit: Mutex<Unit>,
    pub buffers: Mutex<HashMap<String, Arc<Buffer>>>,
    pub subscriptions: Mutex<HashMap<u64, AbortHandle>>,
    /// Set by a request to stop the daemon, which is answered first.
    pub is_last: Interrupt,
    unanswered: Mutex<HashMap<Token, Interrupt>>,
    places: Arc<Semaphore>,
    running: Arc<Semaphore>,
}

/// One request, as its method sees it.
pub struct Call {
    pub connection: Arc<Connection>,
    pub daemon: Arc<Daemon>,
    pub unit: Unit,
    pub interrupt: Interrupt,
}

/// When a method runs. Each has a thread of its own, and may block.
#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    /// Before the next message is read.
    InOrder,
    Alongside,
    /// Alongside others, once there is room at the model.
    AtModel,
}

pub type Method<R> = fn(&Call, R) -> Result<<R as Request>::Response>;

/// Serves until the input ends. With `finishes`, requests that came before the end are still answered.
pub async fn serve(
    daemon: Arc<Daemon>,
    input: impl AsyncRead + Unpin,
    mut output: impl AsyncWrite + Unpin + Send + 'static,
    finishes: bool,
) {
    let ((outbox, mut unsent), closing) = (mpsc::channel::<Frame>(OUTBOX), Interrupt::default());
    let is_closing = closing.clone();
    let mut writer = tokio::spawn(async move {
        while let Some(frame) =
            tokio::select! { biased; frame = unsent.recv() => frame, () = is_closing.wait() => None }
            && frame.write(&mut output).await.is_ok()
        {}
    });
    let (unit, buffers, subscriptions, is_last, unanswered) = Default::default();
    let (places, running) = (Semaphore::new(MOST_UNANSWERED).into(), Semaphore::new(MOST_RUNNING).into());
    let connection = Arc::new(Connection {
        daemon,
        outbox,
        unit,
        buffers,
        subscriptions,
        is_last,
        unanswered,
        places,
        running,
    });
    let reading = async {
        connection.read(input).await;
        if finishes && !connection.is_last.is_set() {
            connection.places.acquire_many(MOST_UNANSWERED as u32).await.ok();
        }
    };
    tokio::select! {
        () = reading => {}
        () = connection.outbox.closed() => {}
    }
    connection.unanswered.lock().values().for_each(Interrupt::set);
    connection.buffers.lock().drain().for_each(|(_, buffer)| buffer.close());
    connection.subscriptions.lock().drain().for_each(|(_, task)| task.abort());
    closing.set();
    if finishes && !connection.is_last.is_set() {
        writer.await.ok();
    } else if tokio::time::timeout(LAST_WORDS, &mut writer).await.is_err() {
        writer.abort();
    }
    if connection.is_last.is_set() {
        connection.daemon.stopped.set();
    }
}

impl Connection {
    async fn read(self: &Arc<Self>, input: impl AsyncRead + Unpin) {
        let mut input = BufReader::new(input);
        while !self.is_last.is_set() {
            match wire::read(&mut input, wire::LONGEST_MESSAGE).await {
                Incoming::Message(Message::Call { id, method, params }) => {
                    methods::dispatch(self, id, &method, params).await;
                }
                Incoming::Message(Message::Response { .. }) => {}
                Incoming::Invalid(id, error) => self.send(Frame::error(id.as_ref(), error)).await,
                Incoming::TooLarge(length) => {
                    self.send(Frame::error(None, wire::too_large(length))).await;
                    tokio::io::copy(&mut (&mut input).take(length), &mut tokio::io::sink()).await.ok();
                }
                Incoming::Broken(error) => return self.send(Frame::error(None, error)).await,
                Incoming::End => return,
            }
        }
    }

    pub async fn send(&self, frame: Frame) {
        self.outbox.send(frame).await.ok();
    }

    /// A request with no id gets no answer.
    pub async fn refuse(&self, id: Option<Token>, error: Error) {
        if id.is_some() {
            self.send(Frame::error(id.as_ref(), error)).await;
        }
    }

    /// Blocks while the client is behind.
    pub fn notify<N: Notification>(&self, notice: &N) -> Result<()> {
        let sent = self.outbox.blocking_send(Frame::call(None, N::METHOD, notice));
        sent.map_err(|_| Code::CANCELLED.because("the client has gone"))
    }

    pub fn cancel(&self, id: &Token) {
        self.unanswered.lock().get(id).inspect(|interrupt| interrupt.set());
    }

    pub async fn answer<R: Request>(
        self: &Arc<Self>,
        id: Option<Token>,
        params: Value,
        timing: Timing,
        method: Method<R>,
    ) {
        let request = match parameters(params) {
            Ok(request) => request,
            Err(error) => return self.refuse(id, error).await,
        };
        let place = self.places.clone().try_acquire_owned().ok();
        if place.is_none() && timing != Timing::InOrder {
            let busy =
                Code::BUSY.because(format!("{MOST_UNANSWERED} requests on this connection are unanswered"));
            return self.refuse(id, busy).await;
        }
        let (connection, interrupt) = (self.clone(), Interrupt::default());
        self.unanswered.lock().extend(id.clone().map(|id| (id, interrupt.clone())));
        let (daemon, unit) = (self.daemon.clone(), *self.unit.lock());
        let call = Call { connection: self.clone(), daemon, unit, interrupt: interrupt.clone() };
        let answering = async move {
            let running = async {
                let wanted = [
                    (&connection.running, Timing::InOrder),
                    (&connection.daemon.at_model, Timing::Alongside),
                ];
                let mut permits = Vec::new();
                for (semaphore, _) in wanted.into_iter().take_while(|(_, exempt)| timing != *exempt) {
                    permits.push(semaphore.clone().acquire_owned().await);
                }
                let (id, outbox) = (id.clone(), connection.outbox.clone());
                let frame =
                    spawn_blocking(move || Frame::response(id.as_ref(), &method(&call, request))).await;
                // The room at the model is given up at once, and that on the connection when the client reads.
                permits.truncate(1);
                (outbox.reserve_owned().await, frame)
            };
            let cancelled = async {
                interrupt.wait().await;
                (
                    connection.outbox.clone().reserve_owned().await,
                    Ok(Frame::response(id.as_ref(), &interrupt.check())),
                )
            };
            let (room, frame) = tokio::select! { biased; done = cancelled => done, done = running => done };
            if let Some(id) = id {
                connection.unanswered.lock().remove(&id);
                let fault = |panic| Frame::error(Some(&id), Code::INTERNAL.because(panic));
                room.map(|room| room.send(frame.unwrap_or_else(fault))).ok();
            }
            drop(place);
        };
        if timing == Timing::InOrder { answering.await } else { drop(tokio::spawn(answering)) }
    }
}

pub fn parameters<R: Request>(params: Value) -> Result<R> {
    let params = if params.is_null() { Value::Object(Default::default()) } else { params };
    serde_path_to_error::deserialize(params).map_err(|error| Code::INVALID_PARAMS.because(error))
}

impl Call {
    /// Tells the client how far its request has come, if it gave a token for that.
    pub fn progress(&self, token: &Option<Token>, message: &str, done: usize, total: Option<usize>) {
        if let Some(token) = token.clone() {
            let progress = Progress { token, value: Stage { message: message.into(), done, total } };
            self.connection.outbox.try_send(Frame::call(None, Progress::METHOD, &progress)).ok();
        }
    }
}
