//! Semantic tokens. Their types are standard ones, which themes already colour.

use std::collections::BTreeMap;

use eventlens_plugin_api::Span;
use tower_lsp_server::ls_types::*;

use crate::lsp::buffer::Buffer;
use crate::lsp::text::Spanned;

const TRIGGER: u32 = 0;
const ARGUMENT: u32 = 1;

pub fn options() -> SemanticTokensOptions {
    let token_types = vec![SemanticTokenType::EVENT, SemanticTokenType::PARAMETER];
    SemanticTokensOptions {
        legend: SemanticTokensLegend { token_types, token_modifiers: Vec::new() },
        range: Some(true),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..SemanticTokensOptions::default()
    }
}

pub fn tokens(buffer: &Buffer, span: Span) -> SemanticTokens {
    let (mut data, mut last) = (Vec::new(), Position::default());
    for (run, token_type) in runs(buffer, span).into_iter().filter(|(run, _)| run.overlaps(span)) {
        for Range { start, end } in buffer.text.ranges_by_line(run) {
            data.push(SemanticToken {
                delta_line: start.line - last.line,
                delta_start: start.character - if start.line == last.line { last.character } else { 0 },
                length: end.character - start.character,
                token_type,
                token_modifiers_bitset: 0,
            });
            last = start;
        }
    }
    SemanticTokens { result_id: None, data }
}

/// Tokens may not overlap, and an argument may hold another event's trigger. The trigger wins.
fn runs(buffer: &Buffer, span: Span) -> Vec<(Span, u32)> {
    // How many more triggers and arguments are open after each offset than before it.
    let mut edges = BTreeMap::<usize, [i32; 2]>::new();
    for event in buffer.events_in(span) {
        let arguments = event.arguments.iter().map(|argument| (argument.span(), ARGUMENT));
        for (Span { start, end }, kind) in arguments.chain([(event.trigger.span(), TRIGGER)]) {
            edges.entry(start).or_default()[kind as usize] += 1;
            edges.entry(end).or_default()[kind as usize] -= 1;
        }
    }
    let (mut runs, mut open, mut start) = (Vec::new(), [0; 2], 0);
    for (end, change) in edges {
        let kind = [TRIGGER, ARGUMENT].into_iter().find(|&kind| open[kind as usize] > 0);
        runs.extend(kind.map(|kind| (Span { start, end }, kind)));
        (open, start) = ([open[0] + change[0], open[1] + change[1]], end);
    }
    runs.retain(|&(run, _)| !buffer.text.slice(run).trim().is_empty());
    runs
}
