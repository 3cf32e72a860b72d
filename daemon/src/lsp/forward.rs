//! The daemon's API, passed through the editor's connection.

use std::sync::Arc;

use eventlens_plugin_api::{self as api, Code, Notice, Request};
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::notification::Notification;

use tower_lsp_server::ls_types::Uri;

use super::buffer::Buffer;
use super::session::Session;

pub async fn call(session: Arc<Session>, method: &'static str, mut params: Value) -> Result<Value> {
    prepare(&session, method, &mut params).map_err(error)?;
    let mut result = session.daemon().await.map_err(error)?.call(method, params).await.map_err(error)?;
    if method == api::GetDocument::METHOD && result["version"].is_number() {
        let state = session.state();
        match state.buffers.values().find(|buffer| result["version"] == buffer.revision) {
            Some(buffer) => result["version"] = buffer.version.into(),
            None if state.foreign_buffers.is_empty() => return Err(Error::content_modified()),
            None => {}
        }
    }
    if [api::Correct::METHOD, api::Undo::METHOD].contains(&method)
        && let Ok(correction) = serde_json::from_value(result.clone())
    {
        session.revisit(&correction);
    }
    Ok(result)
}

fn prepare(session: &Session, method: &str, params: &mut Value) -> api::Result<()> {
    let mut state = session.state();
    state.uses_api = true;
    match (method, params.as_object_mut()) {
        (api::Hello::METHOD, Some(params)) => {
            let unit = json!(state.abilities.unit);
            let asked = params.entry("offsets").or_insert(unit.clone());
            if serde_json::from_value(asked.clone()).ok() != Some(state.abilities.unit) {
                return Err(
                    Code::INVALID_PARAMS.because(format!("offsets here are the editor's own, {unit}"))
                );
            }
        }
        (api::OpenBuffer::METHOD, Some(params)) => {
            state.foreign_buffers.extend(params.get("uri").and_then(Value::as_str).map(str::to_owned));
        }
        (api::Correct::METHOD, Some(params)) => {
            let name = params.get("path").and_then(Value::as_str).unwrap_or_default().to_owned();
            let is_named = |(uri, it): &(&Uri, &Buffer)| uri.as_str() == name || it.stands_for(&name, None);
            let buffer = state.buffers.iter().find(is_named).map(|(_, buffer)| buffer);
            let path = buffer.and_then(|buffer| buffer.path.as_deref()).unwrap_or(name.as_ref());
            let innermost = state.folders.iter().filter(|folder| path.starts_with(folder)).max();
            params.entry("workspace").or_insert(json!(innermost));
            if let Some(buffer) = buffer
                && let Some(version) = params.insert("version".into(), buffer.revision.into())
                && !version.is_null()
                && version != buffer.version
            {
                return Err(Code::INVALID_PARAMS.because("the text has changed; make the correction again"));
            }
        }
        _ => {}
    }
    Ok(())
}

pub async fn notice(session: &Session, notice: Notice) {
    macro_rules! send {
        ($($name:ident),*) => {
            match notice {$(
                Notice::$name(params) => session.editor.send_notification::<Passed<api::$name>>(params).await,
            )*}
        };
    }
    send!(BufferEvents, BufferFrames, Changed, SubscriptionEnded, IncidentsChanged, Matched, Progress);
}

struct Passed<N>(N);

impl<N: api::Notification + Send + Sync + 'static> Notification for Passed<N> {
    type Params = N;
    const METHOD: &str = N::METHOD;
}

pub fn error(error: api::Error) -> Error {
    Error { code: ErrorCode::from(i64::from(error.code.0)), message: error.message.into(), data: None }
}
