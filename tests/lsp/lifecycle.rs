use serde_json::{Value, json};

use crate::editor::{Desk, plugin};
use crate::{BOMB, eventually, find, opened};

#[test]
fn it_exits_while_its_input_is_open_and_a_request_waits() {
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let desk = Desk::with(&[]);
        let mut editor = desk.editor(json!({}), Value::Null);
        editor.request("eventlens/status", json!({}));
        editor.open(&desk.uri("a.txt"), BOMB);
        editor.ask("textDocument/documentSymbol", json!({ "textDocument": { "uri": desk.uri("a.txt") } }));
        if shuts_down {
            editor.request("shutdown", Value::Null);
        }
        editor.notify("exit", Value::Null);
        eventually(|| editor.server.try_wait().unwrap().is_some());
        assert_eq!(editor.server.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn odd_messages_do_no_harm() {
    let desk = Desk::with(&[]);
    let (mut editor, uri) = (desk.editor(json!({}), json!({ "debounce": null })), desk.uri("a.txt"));
    for settings in [Value::Null, json!({ "eventlens": null }), json!([]), json!({ "python": {} })] {
        editor.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
    }
    editor.edit(&uri, 2, Value::Null, "never opened");
    assert_eq!(editor.at("hover", &uri, &find(BOMB, "killed")), Value::Null);
    editor.open(&uri, "");
    assert_eq!(editor.events(&uri), json!([]));
    editor.edit(
        &uri,
        2,
        json!({ "start": { "line": 5, "character": 5 }, "end": { "line": 9, "character": 0 } }),
        BOMB,
    );
    let id = editor.ask("textDocument/documentSymbol", json!({ "textDocument": { "uri": uri } }));
    editor.notify("$/cancelRequest", json!({ "id": id }));
    editor.response(id);
    assert_eq!(editor.at("hover", &uri, &find(BOMB, "killed"))["range"], find(BOMB, "killed"));
    assert!(!editor.unread.iter().any(|message| message["method"] == "window/showMessage"));

    editor.notify("workspace/didChangeConfiguration", json!({ "settings": { "debounce": "soon" } }));
    editor.notification("window/showMessage", |it| {
        it["message"].as_str().unwrap().contains("`debounce` is milli")
    });
}

#[test]
fn a_text_that_cannot_be_read_says_why() {
    let desk = Desk::with(&[]);
    let mut editor = desk.editor(json!({}), Value::Null);
    editor.open(&desk.uri("a.txt"), "Взрыв");
    editor.notification("window/showMessage", |it| it["message"].as_str().unwrap().contains("Cyrillic"));
}

#[cfg(unix)]
#[test]
fn a_daemon_that_dies_is_started_again_and_given_the_buffers() {
    let desk = Desk::with(&[]);
    let (mut editor, uri) = opened(&desk, plugin(), "a.txt", "It was calm.");
    let pid = editor.request("eventlens/status", json!({}))["pid"].take();
    assert!(desk.command("kill").args(["-9", &pid.to_string()]).status().unwrap().success());
    editor.edit(&uri, 2, Value::Null, BOMB);
    editor.notification("eventlens/disconnected", |_| true);
    editor.notification("eventlens/annotations", |it| it["version"] == 2 && it["complete"] == true);
    assert_eq!(editor.at("hover", &uri, &find(BOMB, "killed"))["range"], find(BOMB, "killed"));
    assert_ne!(editor.request("eventlens/status", json!({}))["pid"], pid);
}
