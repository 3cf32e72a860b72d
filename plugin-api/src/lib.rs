//! The contract between eventlens and the programs that use it: JSON-RPC 2.0, framed as in LSP.
//!
//! ```no_run
//! use eventlens_plugin_api::{Client, Home, Query};
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let (client, _notifications) = Client::connect(&Home::of_user()?).await?;
//! for hit in client.request(Query { words: "Kabul".into(), ..Query::default() }).await?.hits {
//!     println!("{}:{}: {}", hit.path, hit.line, hit.event.event_type);
//! }
//! # Ok(())
//! # }
//! ```

mod buffers;
mod client;
mod corrections;
mod error;
mod events;
mod extraction;
mod frames;
mod home;
mod incidents;
mod llm;
mod methods;
mod openrpc;
mod search;
mod session;
mod status;
pub mod wire;

pub use buffers::*;
pub use client::{Client, Notifications};
pub use corrections::*;
pub use error::{Code, Error, Result};
pub use events::*;
pub use extraction::*;
pub use frames::*;
pub use home::Home;
pub use incidents::*;
pub use llm::*;
pub use methods::{METHODS, Notice, Notification, Request};
pub use openrpc::openrpc;
pub use search::*;
pub use session::*;
pub use status::*;

/// Goes up when a change would break a client. New methods and new fields do not change it.
pub const PROTOCOL: u32 = 1;

/// Gives wire types their derives.
macro_rules! wire_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $item
    )*};
}

/// Parameters refuse a field that they do not know, since a misspelt filter must not pass for no filter.
macro_rules! parameters {
    ($($item:item)*) => {
        $crate::wire_types!($(#[derive(Default)] #[serde(deny_unknown_fields)] $item)*);
    };
}

use {parameters, wire_types};
