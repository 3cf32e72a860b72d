//! A code lens for each frame: at the top of a report, and in a digest at each incident.

use eventlens_plugin_api::Span;
use tower_lsp_server::ls_types::{CodeLens, Command};

use crate::lsp::buffer::Buffer;
use crate::lsp::frames::Card;

pub fn lenses(buffer: &Buffer) -> Vec<CodeLens> {
    let lens = |card: &Card| CodeLens {
        range: buffer.text.range(if buffer.frames.len() == 1 { Span::default() } else { card.trigger }),
        // With no command, it is plain text. VS Code would draw `$(name)` as an icon.
        command: Some(Command::new(card.label.replace("$(", "$ ("), String::new(), None)),
        data: None,
    };
    buffer.frames.iter().map(lens).collect()
}
