//! An async client. It needs a tokio runtime.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use interprocess::local_socket::tokio::Stream;
use interprocess::local_socket::tokio::prelude::*;
use serde::Serialize;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite, BufReader};
use tokio::sync::{mpsc, oneshot};

use crate::wire::{self, Frame, Incoming, Message};
use crate::{Cancel, Code, Error, Home, Notice, Notification, Request, Result, Token};

/// Read these or drop them: while 256 lie unread, responses wait too. They end with the connection.
pub type Notifications = mpsc::Receiver<Notice>;

/// `None` once the connection has closed.
type Waiting = Mutex<Option<HashMap<Token, oneshot::Sender<Result<Value>>>>>;

/// Clones share one connection, which closes when the last is dropped.
#[derive(Clone)]
pub struct Client {
    outbox: mpsc::UnboundedSender<Frame>,
    waiting: Arc<Waiting>,
    next_id: Arc<AtomicI64>,
    _hang_up: Arc<oneshot::Sender<()>>,
}

impl Client {
    /// Connects to a daemon that is running. `eventlens start` starts one.
    pub async fn connect(home: &Home) -> io::Result<(Self, Notifications)> {
        let (input, output) = tokio::io::split(Stream::connect(home.socket_name()?).await?);
        Ok(Self::over(input, output))
    }

    /// Speaks over any two streams, such as those of `eventlens serve --stdio`.
    pub fn over(
        input: impl AsyncRead + Unpin + Send + 'static,
        mut output: impl AsyncWrite + Unpin + Send + 'static,
    ) -> (Self, Notifications) {
        let (outbox, mut unsent) = mpsc::unbounded_channel::<Frame>();
        let (notices, notifications) = mpsc::channel(256);
        let (hang_up, hung_up) = oneshot::channel();
        let waiting = Arc::new(Mutex::new(Some(HashMap::new())));
        let client =
            Self { outbox, waiting: waiting.clone(), next_id: Arc::default(), _hang_up: hang_up.into() };
        tokio::spawn(async move {
            while let Some(frame) = unsent.recv().await
                && frame.write(&mut output).await.is_ok()
            {}
        });
        tokio::spawn(async move {
            tokio::select! {
                () = receive(input, &waiting, &notices) => {}
                _ = hung_up => {}
            }
            *lock(&waiting) = None;
        });
        (client, notifications)
    }

    /// Sends a request at once, so requests go out in the order of these calls. Dropping the future
    /// cancels the request.
    pub fn request<R: Request>(&self, request: R) -> impl Future<Output = Result<R::Response>> + use<R> {
        let response = self.call(R::METHOD, request);
        async {
            serde_json::from_value(response.await?)
                .map_err(|error| Code::PROTOCOL.because(format!("cannot read the daemon's answer: {error}")))
        }
    }

    /// As [`Self::request`], for passing on a message as it came.
    pub fn call<P: Serialize>(
        &self,
        method: &str,
        params: P,
    ) -> impl Future<Output = Result<Value>> + use<P> {
        let id = Token::Number(self.next_id.fetch_add(1, Ordering::Relaxed));
        let frame = Frame::call(Some(&id), method, &params);
        let (sender, response) = oneshot::channel();
        if frame.body_length() > wire::LONGEST_MESSAGE {
            sender.send(Err(wire::too_large(frame.body_length() as u64))).ok();
        } else if let Some(waiting) = &mut *lock(&self.waiting)
            && self.outbox.send(frame).is_ok()
        {
            waiting.insert(id.clone(), sender);
        }
        let pending = Pending { client: self.clone(), id };
        async {
            let _pending = pending;
            response.await.unwrap_or_else(|_| Err(disconnected()))
        }
    }

    pub fn is_connected(&self) -> bool {
        lock(&self.waiting).is_some()
    }
}

struct Pending {
    client: Client,
    id: Token,
}

impl Drop for Pending {
    fn drop(&mut self) {
        if lock(&self.client.waiting).as_mut().and_then(|waiting| waiting.remove(&self.id)).is_some() {
            self.client.outbox.send(Frame::call(None, Cancel::METHOD, &Cancel { id: self.id.clone() })).ok();
        }
    }
}

async fn receive(input: impl AsyncRead + Unpin, waiting: &Waiting, notices: &mpsc::Sender<Notice>) {
    let mut input = BufReader::new(input);
    while let Incoming::Message(message) = wire::read(&mut input, usize::MAX).await {
        match message {
            Message::Response { id, outcome } => {
                let caller = id.and_then(|id| lock(waiting).as_mut()?.remove(&id));
                caller.map(|caller| caller.send(outcome));
            }
            Message::Call { method, params, .. } => {
                if let Some(notice) = Notice::parse(&method, params) {
                    notices.send(notice).await.ok();
                }
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn disconnected() -> Error {
    Code::DISCONNECTED.because("the connection to the daemon closed")
}
