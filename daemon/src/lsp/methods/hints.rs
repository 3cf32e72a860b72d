//! Inlay hints: the type after a trigger, and the role after an argument.

use std::collections::BTreeMap;

use eventlens_plugin_api::Span;
use tower_lsp_server::ls_types::{InlayHint, InlayHintKind};

use crate::lsp::buffer::Buffer;
use crate::lsp::labels;

pub fn hints(buffer: &Buffer, span: Span) -> Vec<InlayHint> {
    let mut labels = BTreeMap::<(usize, bool), Vec<String>>::new();
    for event in buffer.events_in(span) {
        labels.entry((event.trigger.end, false)).or_default().push(labels::type_label(event));
        for argument in &event.arguments {
            let roles = labels.entry((argument.end, true)).or_default();
            if !roles.contains(&argument.role) {
                roles.push(argument.role.clone());
            }
        }
    }
    labels.retain(|(offset, _), _| (span.start..=span.end).contains(offset));
    let hint = |((offset, is_role), labels): ((usize, bool), Vec<String>)| InlayHint {
        position: buffer.text.position(offset),
        label: format!("‹{}›", labels.join(", ")).into(),
        kind: Some(if is_role { InlayHintKind::PARAMETER } else { InlayHintKind::TYPE }),
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    labels.into_iter().map(hint).collect()
}
