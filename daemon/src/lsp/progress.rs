//! Shows the model being downloaded and loaded.

use std::sync::Arc;
use std::time::Duration;

use eventlens_plugin_api::GetStatus;
use tokio::time::sleep;
use tower_lsp_server::ls_types::ProgressToken;

use super::link::Link;
use super::session::{Session, State};

const POLL: Duration = Duration::from_millis(300);

impl Session {
    pub async fn keep_showing_progress(self: Arc<Self>) {
        for number in 0.. {
            self.until(|state| (state.abilities.shows_progress && is_waiting(state)).then_some(())).await;
            let Some(mut shown) = self.loading().await else { continue };
            let token = ProgressToken::String(format!("eventlens/model/{number}"));
            if self.editor.create_work_done_progress(token.clone()).await.is_err() {
                return;
            }
            let progress = self.editor.progress(token, "eventlens").with_message(&shown).begin().await;
            while let Some(message) = self.loading().await {
                if message != shown {
                    progress.report(&message).await;
                    shown = message;
                }
            }
            progress.finish().await;
        }
    }

    /// After a pause, what a buffer is still waiting for, if that is a model.
    async fn loading(&self) -> Option<String> {
        sleep(POLL).await;
        let status = match &*self.state() {
            state @ State { link: Link::Up(client), .. } if is_waiting(state) => client.request(GetStatus {}),
            _ => return None,
        };
        Some(format!(
            "Preparing the {} model. The first time, it is downloaded.",
            status.await.ok()?.loading?
        ))
    }
}

fn is_waiting(state: &State) -> bool {
    state.buffers.values().any(|buffer| !buffer.is_answered)
}
