use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use eventlens_plugin_api::{Code, FolderState, GetStatus, Query, Subscribe};
use rand::prelude::*;
use serde_json::{Value, json};

use crate::site::{PATIENCE, Site, json_lines, report, until};
use crate::watching::next_change;

/// A connection that writes what it likes.
struct Raw(BufReader<UnixStream>);

impl Raw {
    fn to(site: &Site) -> Self {
        let stream = UnixStream::connect(site.run("start").trim()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    fn send(&mut self, body: &[u8]) -> &mut Self {
        write!(self.0.get_mut(), "Content-Length: {}\r\n\r\n", body.len()).unwrap();
        self.0.get_mut().write_all(body).unwrap();
        self
    }

    fn call(&mut self, method: &str, params: Value) -> &mut Self {
        self.send(
            json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string().as_bytes(),
        )
    }

    fn read(&mut self) -> Value {
        let header = String::from_iter(self.0.by_ref().lines().take(2).map(Result::unwrap));
        let length = header.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        serde_json::from_reader(self.0.by_ref().take(length)).unwrap()
    }

    #[track_caller]
    fn fails(&mut self, code: Code, cause: &str) {
        let error = &self.read()["error"];
        assert!(error["code"] == code.0 && error["message"].as_str().unwrap().contains(cause), "{error}");
    }
}

fn log(site: &Site) -> String {
    fs::read_to_string(site.root.join("home/daemon.log")).unwrap()
}

#[test]
fn after_a_hundred_kills_the_index_agrees_with_extract() {
    let (site, mut random) = (Site::watching(&[]), StdRng::seed_from_u64(1));
    let places = ["Kabul", "Gao", "Herat", "Mosul"];
    for round in 0..100 {
        let session = site.connect();
        let pid = session.ask(GetStatus {}).pid;
        session.ask(Query::default());
        session.ask(Subscribe::default());
        for _ in 0..10 {
            let mut text = || report(places.choose(&mut random).unwrap());
            let records = [(); 8].map(|()| json!({ "text": text() }).to_string()).join("\n");
            let (article, number) = (text() + &" ".repeat(round), random.random_range(0..12));
            match random.random_range(0..4) {
                0 => drop(fs::remove_file(site.path(&format!("{number}.txt")))),
                1 => site.write(&format!("{number}.jsonl"), records),
                _ => site.write(&format!("{number}.txt"), article),
            }
        }
        // Most kills fall among the writes, and the rest while the daemon starts.
        if round % 4 != 0 {
            next_change(&session);
        }
        std::thread::sleep(Duration::from_micros(
            random.random_range(0..if round % 4 == 0 { 300_000 } else { 20_000 }),
        ));
        site.kill(pid);
    }
    site.run("watch --wait reports");
    let events = |listed: String| {
        let mut lines = json_lines(&listed);
        lines.sort_by_key(|line| line["id"].to_string());
        let fields =
            |event: &Value| ["type", "score", "trigger", "arguments"].map(|field| event[field].clone());
        let events = |line: &Value| Vec::from_iter(line["events"].as_array().unwrap().iter().map(fields));
        Vec::from_iter(lines.iter().map(|line| (line["id"].clone(), events(line))))
    };
    let extracted =
        events(site.run(&format!("extract --format jsonl --ontology reports/deaths.toml {}", site.name(""))));
    assert!(extracted.len() > 50);
    assert_eq!(events(site.run("query --format jsonl")), extracted);
    assert!(!log(&site).contains("damaged"), "{}", log(&site));
}

#[test]
fn a_damaged_index_is_made_again() {
    let site = Site::watching(&[("a.txt", &report("Kabul"))]);
    // At the first page it cannot be opened. At the others, that is found out later.
    for (name, start) in [("index.db", 0), ("index.db", 4096), ("cache.db", 0)] {
        site.run("stop");
        let path = site.root.join("home").join(name);
        rusqlite::Connection::open(&path).unwrap().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        let file = fs::File::options().write(true).open(path).unwrap();
        file.write_all_at(&vec![0xab; (file.metadata().unwrap().len() - start) as usize], start).unwrap();
        site.write("b.txt", report(&format!("Zone {start}{}", name.len())) + " ");
        site.rename("b.txt", "c.txt");
        site.run("start");
        until(|| site.status(), |it| it.folders[0].state == FolderState::Ready && it.folders[0].files == 2);
        assert!(site.run("query kabul").contains("life.die"));
    }
    assert_eq!(log(&site).matches("is damaged").count(), 3, "{}", log(&site));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_holds_up_indexing_until_there_is_room() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let site = Site::watching(&[("a.txt", &report("Kabul"))]);
    let pid = Pid::from_raw(site.status().pid as i32);
    let limit_files_to = |current| prlimit(pid, Resource::Fsize, Rlimit { current, maximum: None }).unwrap();
    limit_files_to(Some(1));
    site.write("b.txt", report("Gao"));
    assert!(site.folder_when(FolderState::Blocked).problem.unwrap().contains("if the disk is full"));
    assert!(site.run("query").contains("Kabul"));
    crate::api::killed(&site.connect().ask(crate::api::extract(&report("Herat"))).events);
    limit_files_to(None);
    site.expect(&[("a.txt", "Kabul"), ("b.txt", "Gao")]);
    assert_eq!(Pid::from_raw(site.status().pid as i32), pid);
}

#[test]
fn a_file_that_cannot_be_read_is_listed_and_left_until_it_changes() {
    let site = Site::with(&[
        ("a.txt", &report("Kabul")),
        ("binary.txt", "\0\u{1}\0\0\u{2}\0\0\0"),
        ("shut.txt", ""),
    ]);
    fs::set_permissions(site.path("shut.txt"), fs::Permissions::from_mode(0o000)).unwrap();
    site.run("watch --detach reports");
    // Root can read anything.
    assert_eq!(
        site.folder_when(FolderState::Ready).failed,
        1 + usize::from(fs::read(site.path("shut.txt")).is_err())
    );
    assert!(site.run("status").contains("binary.txt: this is a binary file"), "{}", site.run("status"));
    site.run("stop");

    let session = site.connect();
    session.ask(Subscribe::default());
    site.folder_when(FolderState::Ready);
    site.write("binary.txt", report("Gao"));
    assert_eq!(next_change(&session).kind, eventlens_plugin_api::ChangeKind::Indexed);
    site.expect(&[("a.txt", "Kabul"), ("binary.txt", "Gao")]);
    site.folder_when(FolderState::Ready);
    assert!(!site.run("status").contains("binary.txt"));
}

#[test]
fn bad_messages_get_errors_and_the_connection_goes_on() {
    let site = Site::with(&[]);
    let mut raw = Raw::to(&site);
    raw.send(b"{\"jsonrpc\": ").fails(Code::PARSE, "not valid JSON");
    raw.send(b"\xff\xfe").fails(Code::PARSE, "not valid JSON");
    raw.send(&[b'['; 100_000]).fails(Code::PARSE, "recursion");
    raw.send(b"[]").fails(Code::INVALID_REQUEST, "batches");
    raw.call("eventlens/querry", json!({})).fails(Code::NO_SUCH_METHOD, "the nearest is eventlens/query");
    raw.call("eventlens/query", json!({ "type": "die" })).fails(Code::INVALID_PARAMS, "unknown field `type`");
    raw.call("eventlens/query", json!({ "limit": "ten" })).fails(Code::INVALID_PARAMS, "limit: invalid type");
    raw.call("eventlens/watch", json!({ "path": "reports" }))
        .fails(Code::INVALID_PARAMS, "not an absolute path");
    raw.send(&vec![b' '; 65 << 20]).fails(Code::TOO_LARGE, "the limit is 64 MiB");
    assert!(raw.call("eventlens/status", json!({})).read()["result"]["pid"].is_number());

    raw.0.get_mut().write_all(b"{\"jsonrpc\": \"2.0\"}\n").unwrap();
    raw.fails(Code::PARSE, "Content-Length");
    assert!(site.run("status").contains("pid"));
}

#[test]
fn a_subscriber_that_stops_reading_is_told_where_to_resume() {
    let site = Site::watching(&[]);
    let mut raw = Raw::to(&site);
    raw.call("eventlens/subscribe", json!({})).read();
    let records = (0..300).map(|id| json!({ "id": format!("{id:05000}"), "text": "" }).to_string());
    site.write("many.jsonl", Vec::from_iter(records).join("\n"));
    site.write("a.txt", report("Kabul"));
    site.expect(&[("a.txt", "Kabul")]);
    until(|| log(&site), |log| log.contains("read nothing"));

    let (mut seen, mut notice) = (0, raw.read());
    while notice["method"] == "eventlens/changed" {
        (seen, notice) = (seen + 1, raw.read());
    }
    assert_eq!(notice["params"]["error"]["code"], Code::STALLED.0);
    raw.call("eventlens/subscribe", json!({ "cursor": notice["params"]["cursor"] })).read();
    let last = (seen..301).map(|_| raw.read()).last().unwrap();
    assert_eq!(last["params"]["cursor"], site.connect().ask(Subscribe::default()).cursor);
}
