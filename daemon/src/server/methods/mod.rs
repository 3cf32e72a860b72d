//! The methods of the API. `plugin-api` has their types and says what they do.

mod corrections;
mod extraction;
mod incidents;
mod llm;
mod search;
mod session;
mod subscription;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eventlens_events::mistake::nearest;
use eventlens_plugin_api::*;
use serde_json::Value;

pub(super) use self::incidents::IncidentTable;
pub use self::llm::LastLlm;
use super::connection::{Connection, Timing};
use super::{Daemon, buffer, real_path};

pub async fn dispatch(connection: &Arc<Connection>, id: Option<Token>, method: &str, params: Value) {
    macro_rules! table {
        ($($timing:ident { $($request:ident => $handler:path,)* })*) => {
            match method {
                $($($request::METHOD => return connection.answer(id, params, Timing::$timing, $handler).await,)*)*
                _ => {}
            }
        };
    }
    table! {
        InOrder {
            Hello => session::hello,
            Stop => session::stop,
            OpenBuffer => buffer::open,
            ChangeBuffer => buffer::change,
            FocusBuffer => buffer::focus,
            CloseBuffer => buffer::close,
            SaveBuffer => corrections::save,
            Unsubscribe => subscription::unsubscribe,
        }
        Alongside {
            Query => search::query,
            StreamQuery => search::stream,
            ListCorrections => corrections::list,
            Undo => corrections::undo,
            ListIncidents => incidents::list,
            CorrectIncidents => incidents::correct,
            ListIncidentCorrections => incidents::corrections,
            UndoIncidentCorrection => incidents::undo,
            Watch => session::watch,
            Unwatch => session::unwatch,
            GetStatus => session::status,
            ListOntologies => session::ontologies,
            Paraphrase => llm::paraphrase,
            Prompt => llm::prompt,
        }
        AtModel {
            Extract => extraction::extract,
            Correct => corrections::correct,
            Ask => extraction::ask,
            GetDocument => extraction::document,
            Export => search::export,
        }
    }
    match method {
        Subscribe::METHOD => subscription::subscribe(connection, id, params).await,
        SubscribeIncidents::METHOD => incidents::subscribe(connection, id, params).await,
        Cancel::METHOD => {
            serde_json::from_value(params).iter().for_each(|Cancel { id }| connection.cancel(id))
        }
        _ => {
            let help =
                nearest(method, METHODS.iter().copied()).map(|it| format!("\nhelp: the nearest is {it}"));
            let cause = format!("there is no method {method:?}{}", help.unwrap_or_default());
            connection.refuse(id, Code::NO_SUCH_METHOD.because(cause)).await;
        }
    }
}

/// The daemon does not share its clients' current folders.
fn absolute(path: &str) -> Result<&Path> {
    let refused = || Code::INVALID_PARAMS.because(format!("{path:?} is not an absolute path"));
    Some(Path::new(path)).filter(|path| path.is_absolute()).ok_or_else(refused)
}

impl Daemon {
    /// A file's path as the index has it. Links within a watched folder are kept, as its walk follows them.
    pub(super) fn locate(&self, path: &str) -> Result<PathBuf> {
        let path = absolute(path)?;
        let is_plain = !path.components().any(|part| part == std::path::Component::ParentDir);
        Ok(if is_plain && self.folders.owner_of(path).is_some() {
            path.components().collect()
        } else {
            real_path(path)
        })
    }
}
