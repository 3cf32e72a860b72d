//! The daemon as its users meet it: through the command line, the socket and a child's pipes.
#![cfg(unix)]

mod api;
mod buffers;
mod faults;
mod frames;
mod hosts;
mod incidents;
mod languages;
mod lifecycle;
mod llm;
mod mentions;
mod query;
mod settings;
mod site;
mod watching;
