//! The commands that code actions run.

use std::sync::Arc;

use eventlens_plugin_api::{Correct, Request, Undo};
use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{Command, ExecuteCommandOptions, ExecuteCommandParams};

use crate::lsp::forward;
use crate::lsp::session::Session;

const COMMANDS: [(&str, &str); 2] =
    [("eventlens.correct", Correct::METHOD), ("eventlens.undo", Undo::METHOD)];

pub fn options() -> ExecuteCommandOptions {
    ExecuteCommandOptions {
        commands: COMMANDS.map(|(name, _)| name.into()).into(),
        ..ExecuteCommandOptions::default()
    }
}

/// A command's one argument is the request of the daemon's API that it stands for.
pub fn command<R: Request>(title: String, request: R) -> Command {
    let name = COMMANDS.iter().find(|(_, method)| *method == R::METHOD).map_or("", |(name, _)| name);
    let mut request = serde_json::json!(request);
    request.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    Command::new(title, name.into(), Some(vec![request]))
}

pub async fn execute(session: &Arc<Session>, params: ExecuteCommandParams) -> Result<Value> {
    let known = COMMANDS.into_iter().find(|(name, _)| *name == params.command);
    let (_, method) =
        known.ok_or_else(|| Error::invalid_params(format!("there is no command {}", params.command)))?;
    forward::call(session.clone(), method, params.arguments.into_iter().next().unwrap_or_default()).await
}
