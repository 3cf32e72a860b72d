//! The prose of a text that also holds markup. Words are found in the prose alone, and then put back
//! at their places in the text.

use serde::{Deserialize, Serialize};

use crate::ByteSpan;

/// Runs of one text, in order. What lies between them is not read at all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prose(Vec<Run>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Run {
    span: ByteSpan,
    /// What the run reads as, where that is not what it holds: "é" for "&eacute;".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reading: Option<String>,
}

/// The prose as one string, which can tell where its words came from.
pub(super) struct Joined<'a> {
    pub text: String,
    /// Each run, with the byte of `text` at which it starts.
    runs: Vec<(usize, &'a Run)>,
}

impl Prose {
    pub fn all_of(text: &str) -> Self {
        Self(vec![Run { span: ByteSpan::new(0, text.len()), reading: None }])
    }

    /// The same prose with some spans of the text, which are in order and apart, left out.
    pub fn without(self, hidden: &[ByteSpan]) -> Self {
        let mut rest = Vec::new();
        for Run { mut span, reading } in self.0 {
            let later = &hidden[hidden.partition_point(|it| it.end <= span.start)..];
            if reading.is_some() {
                let is_hidden = later.first().is_some_and(|it| it.overlaps(span));
                rest.extend((!is_hidden).then_some(Run { span, reading }));
                continue;
            }
            let end = span.end;
            for gap in later.iter().take_while(|it| it.start < end) {
                rest.push(Run { span: ByteSpan::new(span.start, gap.start), reading: None });
                span.start = gap.end;
            }
            rest.push(Run { span, reading: None });
        }
        rest.retain(|run| run.reading.is_some() || !run.span.is_empty());
        Self(rest)
    }

    /// Adds a run that reads as it is written.
    pub fn keep(&mut self, span: ByteSpan) {
        match self.0.last_mut() {
            Some(Run { span: last, reading: None }) if last.end == span.start => last.end = span.end,
            _ => self.0.push(Run { span, reading: None }),
        }
    }

    /// Adds a run that reads as something else.
    pub fn replace(&mut self, span: ByteSpan, reading: &str) {
        self.0.push(Run { span, reading: Some(reading.into()) });
    }

    /// Adds white space that the text does not hold, such as an empty line after a heading.
    pub fn separate(&mut self, space: &str) {
        if let Some(last) = self.0.last().filter(|last| last.reading.as_deref() != Some(space)) {
            self.replace(ByteSpan::new(last.span.end, last.span.end), space);
        }
    }

    /// The prose within one stretch of the text, whose ends must lie between words.
    pub fn within(&self, span: ByteSpan) -> Self {
        let cut = |run: &Run| ByteSpan::new(run.span.start.max(span.start), run.span.end.min(span.end));
        let runs = self.0.iter().filter(|run| run.span.overlaps(span));
        Self(runs.map(|run| Run { span: cut(run), reading: run.reading.clone() }).collect())
    }

    /// `text` without its markup.
    pub fn of(&self, text: &str) -> String {
        self.join(text).text
    }

    pub(super) fn join(&self, text: &str) -> Joined<'_> {
        let mut joined = Joined { text: String::new(), runs: Vec::new() };
        for run in &self.0 {
            let Some(written) = text.get(run.span.range()) else { continue };
            joined.runs.push((joined.text.len(), run));
            joined.text.push_str(run.reading.as_deref().unwrap_or(written));
        }
        joined
    }
}

impl Joined<'_> {
    /// Where a word of the prose is in the whole text.
    pub fn source_of(&self, word: ByteSpan) -> ByteSpan {
        let part_of = |byte: usize| {
            let (start, run) = self.runs[self.runs.partition_point(|&(start, _)| start <= byte) - 1];
            let same_byte = ByteSpan::new(byte - start, byte - start + 1).after(run.span.start);
            if run.reading.is_some() { run.span } else { same_byte }
        };
        ByteSpan::new(part_of(word.start).start, part_of(word.end - 1).end)
    }
}
