//! The incident table: many reports in, one row for each thing that happened. No model runs here.
//!
//! How well two reports fit depends on those two alone. Their contents also decide which reports are compared, and
//! the order in which links become rows. So the table is the same however its reports arrived.

mod aliases;
mod fix;
mod link;
mod report;
mod row;
pub mod saved;
mod select;
mod table;
pub mod write;

pub use self::aliases::Aliases;
pub use self::link::{Clue, clues_of_pairs};
pub use self::report::Report;
pub use self::select::Selection;
pub use self::table::{Changes, Table, described};

/// The name that a value of one of the API's plain enums has there.
pub fn name_of(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

/// The reverse of [`name_of`]. The error lists the names.
pub fn named<T: serde::de::DeserializeOwned>(name: &str) -> Result<T, String> {
    let value = serde_json::from_value(name.trim().to_lowercase().into());
    value.map_err(|error| error.to_string().replace("unknown variant", "there is no"))
}
