//! Tells the editor of new events, in whichever way it shows them.

use std::collections::HashSet;
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use eventlens_plugin_api::Span;
use tokio::time::{Instant, sleep, timeout};
use tower_lsp_server::ls_types::{Diagnostic, DiagnosticSeverity, Uri};

use super::buffer::Buffer;
use super::extensions::Annotations;
use super::labels;
use super::session::{PATIENCE, Session, State};
use super::text::Spanned;

/// How much text on each side of the screen is annotated, so that scrolling finds it ready.
const MARGIN: usize = 4000;
const MOST_ANNOTATIONS: usize = 2000;
/// The least time between two requests that the editor ask again for tokens and hints.
const REFRESH_GAP: Duration = Duration::from_millis(200);

struct News {
    uri: Uri,
    version: i32,
    annotations: Option<Annotations>,
    diagnostics: Option<Vec<Diagnostic>>,
    error: Option<String>,
}

impl Session {
    pub async fn keep_publishing(self: Arc<Self>) {
        let mut told = HashSet::new();
        loop {
            let (started, news) = self.until(|state| Some((Instant::now(), News::take(state)?))).await;
            let has_whole_text = news.diagnostics.is_some();
            if let Some(annotations) = news.annotations {
                self.editor.send_notification::<Annotations>(annotations).await;
            } else {
                self.change(|state| state.needs_refresh = true);
            }
            if let Some(diagnostics) = news.diagnostics {
                self.editor.publish_diagnostics(news.uri, diagnostics, Some(news.version)).await;
            }
            if let Some(error) = news.error.filter(|error| told.insert(error.clone())) {
                self.warn(format!("eventlens: {error}")).await;
            }
            // Diagnostics cannot be sent in part, so those of a long text are sent less often.
            if has_whole_text {
                sleep(4 * started.elapsed()).await;
            }
        }
    }

    pub async fn keep_refreshing(self: Arc<Self>) {
        loop {
            let needs = |state: &mut State| {
                let (events, frames) = (take(&mut state.needs_refresh), take(&mut state.needs_lenses));
                (events || frames).then_some((state.abilities, events, frames))
            };
            let (abilities, of_events, of_frames) = self.until(needs).await;
            if of_frames && abilities.refreshes_lenses {
                let editor = self.editor.clone();
                tokio::spawn(async move { timeout(PATIENCE, editor.code_lens_refresh()).await });
            }
            if of_events && abilities.refreshes_tokens {
                let editor = self.editor.clone();
                tokio::spawn(async move { timeout(PATIENCE, editor.semantic_tokens_refresh()).await });
            }
            if of_events && abilities.refreshes_hints {
                let editor = self.editor.clone();
                tokio::spawn(async move { timeout(PATIENCE, editor.inlay_hint_refresh()).await });
            }
            sleep(REFRESH_GAP).await;
        }
    }
}

impl News {
    fn take(state: &mut State) -> Option<Self> {
        let (uri, buffer) = state.buffers.iter_mut().find(|(_, buffer)| !buffer.is_published)?;
        buffer.is_published = true;
        let draws = state.abilities.draws_annotations;
        Some(Self {
            uri: uri.clone(),
            version: buffer.version,
            annotations: draws
                .then(|| Annotations::new(uri, buffer, |it| is_near_screen(buffer, it), MOST_ANNOTATIONS)),
            diagnostics: (state.settings.wants_diagnostics(state.abilities)).then(|| diagnostics(buffer)),
            // A plugin shows it in its own, quieter way.
            error: buffer.error.as_ref().filter(|_| !draws).map(|error| error.message.clone()),
        })
    }
}

fn is_near_screen(buffer: &Buffer, trigger: Span) -> bool {
    let screens = if buffer.visible.is_empty() { &[Span { start: 0, end: 0 }] } else { &buffer.visible[..] };
    screens.iter().any(|screen| trigger.touches(screen.widened(MARGIN)))
}

fn diagnostics(buffer: &Buffer) -> Vec<Diagnostic> {
    let events = buffer.events.iter().map(|event| (event.trigger.span(), labels::summary(event)));
    let frames = buffer.frames.iter().map(|card| (card.trigger, format!("frame: {}", card.label)));
    let diagnostic = |(trigger, message)| Diagnostic {
        severity: Some(DiagnosticSeverity::HINT),
        source: Some("eventlens".into()),
        ..Diagnostic::new_simple(buffer.text.range(trigger), message)
    };
    events.chain(frames).map(diagnostic).collect()
}
