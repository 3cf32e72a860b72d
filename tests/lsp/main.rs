//! `eventlens lsp` and corrections, with the real daemon and model.

mod corrections;
mod editor;
mod editors;
mod edits;
mod features;
mod frames;
mod lifecycle;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use self::editor::{Desk, Editor};

const BOMB: &str = "A bomb killed three soldiers in Kabul on Monday.";

/// The range of the first place that has these words.
fn find(text: &str, words: &str) -> Value {
    let start = text.find(words).unwrap();
    editor::range(text, start..start + words.len(), "utf-16")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The event that a word triggers.
fn triggered<'a>(events: &'a Value, word: &str) -> Option<&'a Value> {
    list(events).iter().find(|event| event["trigger"]["text"] == word)
}

#[track_caller]
fn eventually(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(180), "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Opens a text, and waits for its events.
fn opened(desk: &Desk, capabilities: Value, name: &str, text: &str) -> (Editor, String) {
    let (mut editor, uri) = (desk.editor(capabilities, json!({ "debounce": 0 })), desk.uri(name));
    editor.open(&uri, text);
    editor.events(&uri);
    (editor, uri)
}

impl Editor {
    fn actions(&mut self, uri: &str, range: &Value) -> Value {
        let params =
            json!({ "textDocument": { "uri": uri }, "range": range, "context": { "diagnostics": [] } });
        self.request("textDocument/codeAction", params)
    }

    /// Runs the code action whose title starts like this.
    #[track_caller]
    fn choose(&mut self, uri: &str, range: &Value, title: &str) {
        let actions = self.actions(uri, range);
        let action = list(&actions).iter().find(|it| it["title"].as_str().unwrap().starts_with(title));
        let titles = Vec::from_iter(list(&actions).iter().map(|action| &action["title"]));
        self.request(
            "workspace/executeCommand",
            action.unwrap_or_else(|| panic!("{titles:#?}"))["command"].clone(),
        );
    }
}
