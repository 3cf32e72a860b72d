//! The connection to the daemon. It is made when something needs it, so a daemon that has died is
//! started again, and one that the user has stopped stays stopped until the next edit.

use std::sync::Arc;
use std::time::Duration;

use eventlens_plugin_api::{self as api, Client, Code, Notice, Notifications, Request};
use tower_lsp_server::ls_types::Uri;

use super::buffer::Buffer;
use super::extensions::Disconnected;
use super::forward;
use super::session::{Session, State};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub enum Link {
    #[default]
    Down,
    Wanted,
    Up(Client),
    Failed(api::Error),
}

impl Link {
    /// Sends a request whose answer does not matter.
    pub fn tell(&self, request: impl Request) {
        if let Self::Up(client) = self {
            tokio::spawn(client.request(request));
        }
    }
}

impl Session {
    /// A client whose daemon has been sent every edit so far.
    pub async fn daemon(self: &Arc<Self>) -> api::Result<Client> {
        self.flush();
        self.until(|state| match &state.link {
            Link::Up(client) => Some(Ok(client.clone())),
            Link::Failed(error) => Some(Err(error.clone())),
            Link::Down => Some(Err(Code::DISCONNECTED.because("the daemon has stopped"))),
            Link::Wanted => None,
        })
        .await
    }

    /// Brings the daemon up to date, or has it connected to.
    pub fn flush(self: &Arc<Self>) {
        self.change(|State { link, buffers, .. }| match link {
            Link::Up(client) if client.is_connected() => {
                buffers.iter_mut().for_each(|(uri, buffer)| self.send(client, uri, buffer));
            }
            _ => *link = Link::Wanted,
        });
    }

    fn send(self: &Arc<Self>, client: &Client, uri: &Uri, buffer: &mut Buffer) {
        let (version, focus) = (buffer.revision, buffer.visible.first().copied());
        let edits = buffer.unsent.replace(Vec::new());
        let is_opening = edits.is_none();
        let response: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match edits {
            Some(edits) if edits.is_empty() => return,
            Some(edits) => {
                Box::pin(client.request(api::ChangeBuffer { uri: uri.to_string(), version, edits, focus }))
            }
            None => Box::pin(client.request(api::OpenBuffer {
                uri: uri.to_string(),
                path: buffer.path.as_ref().map(|path| path.display().to_string()),
                id: buffer.id.clone(),
                markdown: markdown(uri, buffer),
                version,
                text: buffer.text.slice(buffer.text.whole()),
                focus,
                ..api::OpenBuffer::default()
            })),
        };
        let (session, uri) = (Arc::clone(self), uri.clone());
        tokio::spawn(async move {
            let Some(error) = response.await.err().filter(|error| error.code != Code::DISCONNECTED) else {
                return;
            };
            session.change(|state| {
                let buffer = state.buffers.get_mut(&uri)?;
                buffer.unsent = None;
                is_opening.then(|| buffer.fail(error))
            });
            if !is_opening {
                session.flush();
            }
        });
    }

    pub async fn keep_linked(self: Arc<Self>) {
        let mut pause = FIRST_PAUSE;
        loop {
            self.until(|state| matches!(state.link, Link::Wanted).then_some(())).await;
            let started = tokio::time::Instant::now();
            match self.connect().await {
                Ok((client, notifications)) => self.listen(client, notifications).await,
                Err(error) => self.change(|state| {
                    let error = Code::DISCONNECTED.because(format!("cannot start the daemon: {error:#}"));
                    state.buffers.values_mut().for_each(|buffer| buffer.fail(error.clone()));
                    state.link = Link::Failed(error);
                }),
            }
            // A text that kills the daemon must not restart it without end.
            pause =
                if started.elapsed() > LONGEST_PAUSE { FIRST_PAUSE } else { LONGEST_PAUSE.min(2 * pause) };
            tokio::time::sleep(pause).await;
        }
    }

    async fn connect(&self) -> anyhow::Result<(Client, Notifications)> {
        let (client, notifications) = crate::server::connect().await?;
        let offsets = self.state().abilities.unit;
        client.request(api::Hello { protocol: Some(api::PROTOCOL), offsets }).await?;
        Ok((client, notifications))
    }

    async fn listen(self: &Arc<Self>, client: Client, mut notifications: Notifications) {
        self.change(|state| {
            state.buffers.values_mut().for_each(|buffer| buffer.unsent = None);
            state.link = Link::Up(client);
        });
        self.flush();
        while let Some(notice) = notifications.recv().await {
            let unclaimed = self.change(|state| match notice {
                Notice::BufferEvents(events) if !state.foreign_buffers.contains(&events.uri) => {
                    state.buffers.get_mut(&events.uri.parse::<Uri>().ok()?)?.receive(events);
                    None
                }
                Notice::BufferFrames(frames) if !state.foreign_buffers.contains(&frames.uri) => {
                    let buffer = state.buffers.get_mut(&frames.uri.parse::<Uri>().ok()?)?;
                    state.needs_lenses |= buffer.receive_frames(frames);
                    None
                }
                notice => Some(notice),
            });
            if let Some(notice) = unclaimed {
                forward::notice(self, notice).await;
            }
        }
        self.change(|state| {
            let is_needed = state.buffers.values().any(|buffer| !buffer.is_complete || !buffer.has_frames);
            state.link =
                if is_needed || matches!(state.link, Link::Wanted) { Link::Wanted } else { Link::Down };
        });
        if self.state().uses_api {
            self.editor.send_notification::<Disconnected>(serde_json::json!({})).await;
        }
    }
}

/// Editors name languages in their own ways, so a file's extension may also say that it is Markdown.
fn markdown(uri: &Uri, buffer: &Buffer) -> Option<bool> {
    (buffer.is_markdown || uri.scheme().as_str() != "file").then_some(buffer.is_markdown)
}
