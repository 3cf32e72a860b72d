//! A buffer's frames, as an editor shows them.

use eventlens_events::Frame;
use eventlens_formats::frames::{filled, summary, with_facts};
use eventlens_plugin_api::{self as api, Span};

const LONGEST_LABEL: usize = 120;

#[derive(PartialEq)]
pub struct Card {
    /// "earthquake · 2018-01-23 · in Lima · at least 37 dead"
    pub label: String,
    pub subtype: String,
    pub score: f32,
    pub words: String,
    pub trigger: Span,
    pub roles: Vec<Line>,
}

#[derive(PartialEq)]
pub struct Line {
    pub role: &'static str,
    pub value: String,
    pub evidence: Vec<Span>,
}

impl Card {
    pub fn new(frame: &api::Frame) -> Option<Self> {
        // Both types have the fields of the JSONL output. The offsets stay in the editor's unit.
        let frame: Frame = serde_json::from_value(serde_json::json!(frame)).ok()?;
        let line = |(role, value)| Line {
            role,
            value: with_facts(value),
            evidence: value.evidence.iter().map(|it| Span { start: it.start, end: it.end }).collect(),
        };
        Some(Self {
            label: super::labels::cut(&summary(&frame), LONGEST_LABEL),
            roles: filled(&frame).map(line).collect(),
            trigger: Span { start: frame.trigger.start, end: frame.trigger.end },
            words: frame.trigger.text,
            score: frame.score,
            subtype: frame.subtype,
        })
    }

    /// The trigger, then the evidence.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        [self.trigger].into_iter().chain(self.roles.iter().flat_map(|line| line.evidence.iter().copied()))
    }
}
