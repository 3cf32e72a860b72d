//! One file for each thing that an editor shows.

pub mod actions;
pub mod commands;
pub mod hints;
pub mod hover;
pub mod lenses;
pub mod navigation;
pub mod outline;
pub mod search;
pub mod tokens;
