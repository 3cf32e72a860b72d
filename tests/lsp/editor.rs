//! An editor as the language server sees it, with a folder and a daemon of its own.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// The first test may have to download the model.
const DEADLINE: Duration = Duration::from_secs(600);

pub struct Desk(TempDir);

pub struct Editor {
    pub server: Child,
    pub capabilities: Value,
    /// What the server has sent unasked, from the oldest.
    pub unread: VecDeque<Value>,
    input: ChildStdin,
    messages: Receiver<Value>,
    last_id: i64,
}

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(TempDir::new().unwrap());
        std::fs::create_dir(desk.path("")).unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(desk.path(name), text).unwrap());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join("reports").join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.path(name).display()).replace(' ', "%20")
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.path("")).env("EVENTLENS_HOME", self.0.path().join("home"));
        command
    }

    /// Runs `eventlens`, which must succeed, and gives its output.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let output =
            self.command(env!("CARGO_BIN_EXE_eventlens")).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn editor(&self, capabilities: Value, options: Value) -> Editor {
        let mut command = self.command(env!("CARGO_BIN_EXE_eventlens"));
        let mut server =
            command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut output) =
            (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it))
        });
        let mut editor = Editor {
            server,
            capabilities: Value::Null,
            unread: VecDeque::new(),
            input,
            messages,
            last_id: 0,
        };
        let params = json!({ "capabilities": capabilities, "rootUri": self.uri(""), "initializationOptions": options });
        editor.capabilities = editor.request("initialize", params)["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.command(env!("CARGO_BIN_EXE_eventlens")).arg("stop").output().ok();
    }
}

impl Editor {
    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Sends a request, and gives its id.
    pub fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    pub fn response(&mut self, id: i64) -> Value {
        self.next(|message| message["id"] == id && message["method"].is_null())
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    /// The parameters of the first such message that has not been read.
    pub fn notification(&mut self, method: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.next(|message| message["method"] == method && is_wanted(&message["params"]))["params"].take()
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let language = if uri.ends_with(".md") { "markdown" } else { "plaintext" };
        let document = json!({ "uri": uri, "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn edit(&mut self, uri: &str, version: i32, range: Value, text: &str) {
        let (document, changes) =
            (json!({ "uri": uri, "version": version }), [json!({ "range": range, "text": text })]);
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    /// A request about the place where a range starts.
    #[track_caller]
    pub fn at(&mut self, method: &str, uri: &str, range: &Value) -> Value {
        let context = json!({ "includeDeclaration": false });
        let params =
            json!({ "textDocument": { "uri": uri }, "position": range["start"], "context": context });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Waits for all of a buffer's events.
    pub fn events(&mut self, uri: &str) -> Value {
        self.request("eventlens/document", json!({ "path": uri }))["events"].take()
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        message.as_object_mut().unwrap().retain(|key, value| key == "result" || !value.is_null());
        let body = message.to_string();
        self.input.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
    }

    fn next(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unread.iter().position(&is_wanted) {
            return self.unread.remove(index).unwrap();
        }
        let end = Instant::now() + DEADLINE;
        loop {
            let message = self.messages.recv_timeout(end.saturating_duration_since(Instant::now()));
            let message =
                message.unwrap_or_else(|error| panic!("{error}; the last was {:?}", self.unread.back()));
            if message["method"].is_string() && !message["id"].is_null() {
                self.send(json!({ "id": message["id"], "result": null }));
            }
            if is_wanted(&message) {
                return message;
            }
            self.unread.push_back(message);
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}

fn read(output: &mut BufReader<impl Read>) -> Option<Value> {
    let header = Vec::from_iter(output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    let mut body = vec![0; header.first()?.strip_prefix("Content-Length: ")?.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

/// The position of a byte, in an encoding of LSP.
pub fn position(text: &str, byte: usize, encoding: &str) -> Value {
    let lines = text[..byte].replace("\r\n", "\n");
    let line = lines.rsplit(['\n', '\r']).next().unwrap();
    let character = match encoding {
        "utf-8" => line.len(),
        "utf-16" => line.encode_utf16().count(),
        _ => line.chars().count(),
    };
    json!({ "line": lines.matches(['\n', '\r']).count(), "character": character })
}

pub fn range(text: &str, bytes: std::ops::Range<usize>, encoding: &str) -> Value {
    json!({ "start": position(text, bytes.start, encoding), "end": position(text, bytes.end, encoding) })
}

/// What the plugins say of themselves.
pub fn plugin() -> Value {
    json!({ "experimental": { "eventlens": { "annotations": true, "pick": true, "extractedText": true } } })
}
