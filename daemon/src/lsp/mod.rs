//! The language server, which is a client of the daemon. Only this module knows LSP.
//!
//! Everything runs on one thread, and an edit is applied before its handler first waits, so a
//! request always sees the edits that came before it.

mod buffer;
mod extensions;
mod forward;
mod frames;
mod labels;
mod link;
mod methods;
mod progress;
mod publish;
mod server;
mod session;
mod settings;
mod text;

use std::sync::Arc;

use eventlens_plugin_api::METHODS;
use serde_json::Value;
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::{LspService, Server};

use self::extensions::{Annotations, VisibleRanges};
use self::server::Handlers;

/// Requests wait for the model, and an edit must never queue behind them.
const AT_ONCE: usize = 4096;

/// Serves one editor on standard input and output. Tells whether it said `shutdown` before it left.
pub async fn serve() -> bool {
    let mut builder = LspService::build(Handlers::new)
        .custom_method(VisibleRanges::METHOD, Handlers::visible_ranges)
        .custom_method(Annotations::METHOD, Handlers::annotations);
    for &method in METHODS {
        let forward =
            move |handlers: &Handlers, params: Value| forward::call(handlers.0.clone(), method, params);
        builder = builder.custom_method(method, forward);
    }
    let (service, socket) = builder.finish();
    let session = Arc::clone(&service.inner().0);
    Server::new(tokio::io::stdin(), tokio::io::stdout(), socket)
        .concurrency_level(AT_ONCE)
        .serve(service)
        .await;
    session.state().is_shut_down
}
