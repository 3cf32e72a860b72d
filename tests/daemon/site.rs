//! A folder of reports with a daemon of its own.

use std::cell::RefCell;
use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use eventlens_events::Ontology;
use eventlens_plugin_api::{
    Client, Folder, FolderState, GetStatus, Hit, Home, Notice, Notifications, Query, Request, Result, Status,
};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_eventlens");
pub const PATIENCE: Duration = Duration::from_secs(240);

/// Any model finds a death in this.
pub fn report(place: &str) -> String {
    format!("A bomb killed three soldiers in {place} on Monday.")
}

/// A paragraph for each number, and a death in every tenth.
pub fn long_report(paragraphs: usize) -> String {
    let paragraph = |day| match day % 10 {
        0 => format!("{} It was day {day}.\n\n", report("Kabul")),
        _ => format!(
            "On day {day} the weather was mild, and the river was {} metres wide. Café {day} 😀 was blue.\n\n",
            day * 7
        ),
    };
    (0..paragraphs).map(paragraph).collect()
}

/// The one type `life.die`, which the model reads much sooner than all of `news`.
pub fn deaths_ontology() -> String {
    let mut ontology = Ontology::load("news").unwrap();
    ontology.types.retain(|it| it.name == "life.die");
    Ontology { name: "deaths".into(), ..ontology }.to_toml()
}

pub struct Site {
    pub root: PathBuf,
    pub variables: Vec<(&'static str, &'static str)>,
    _scratch: Option<TempDir>,
}

/// One connection.
pub struct Session {
    pub client: Client,
    notices: RefCell<Notifications>,
    pub runtime: Runtime,
}

impl Site {
    /// Its folder `reports` has these files, and uses the ontology of deaths.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let site = Self::at(None);
        site.write("eventlens.toml", "ontology = \"deaths.toml\"");
        site.write("deaths.toml", deaths_ontology());
        files.iter().for_each(|(name, text)| site.write(name, text));
        site
    }

    pub fn watching(files: &[(&str, &str)]) -> Self {
        let site = Self::with(files);
        site.run("watch --wait reports");
        site
    }

    /// In a temporary folder, unless one is given.
    pub fn at(folder: Option<&Path>) -> Self {
        let scratch = folder.is_none().then(|| tempfile::tempdir().unwrap());
        let root = folder.or(scratch.as_ref().map(TempDir::path)).unwrap();
        fs::create_dir_all(root.join("reports")).unwrap();
        Self { root: root.canonicalize().unwrap(), variables: Vec::new(), _scratch: scratch }
    }

    pub fn home(&self) -> Home {
        Home::at(&self.root.join("home")).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join("reports").join(name).components().collect()
    }

    pub fn name(&self, name: &str) -> String {
        self.path(name).display().to_string()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split_whitespace()).current_dir(&self.root).envs(self.variables.clone());
        command.env(Home::VARIABLE, self.root.join("home")).env("EVENTLENS", PROGRAM);
        command
    }

    /// Gives standard output.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        succeeded(self.command(PROGRAM, arguments).output().unwrap())
    }

    pub fn connect(&self) -> Session {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let connect = || runtime.block_on(Client::connect(&self.home()));
        let (client, notices) = connect().or_else(|_| (self.run("start"), connect()).1).unwrap();
        Session { client, notices: notices.into(), runtime }
    }

    pub fn status(&self) -> Status {
        self.connect().ask(GetStatus {})
    }

    /// Waits until the first folder is in a state.
    #[track_caller]
    pub fn folder_when(&self, state: FolderState) -> Folder {
        let session = self.connect();
        until(|| session.ask(GetStatus {}).folders.remove(0), |folder| folder.state == state)
    }

    pub fn deaths(&self) -> Vec<Hit> {
        let query = Query { types: vec!["life.die".into()], limit: Some(10_000), ..Query::default() };
        self.connect().try_ask(query).map(|page| page.hits).unwrap_or_default()
    }

    /// Waits until the index has just these files, each with the [`report`] of a place.
    #[track_caller]
    pub fn expect(&self, files: &[(&str, &str)]) {
        let expected = files.iter().map(|(name, place)| (self.name(name), report(place)));
        let expected = std::collections::BTreeSet::from_iter(expected);
        let found = || self.deaths().into_iter().map(|hit| (hit.path, hit.sentence)).collect();
        until(found, |found: &std::collections::BTreeSet<_>| *found == expected);
    }

    pub fn kill(&self, pid: u32) {
        signal(pid, Signal::KILL);
        let path = self.root.join("home/daemon.lock");
        let lock = fs::File::open(&path).unwrap();
        // A daemon that another client started late may take the lock at once.
        let is_taken_over = || fs::read_to_string(&path).unwrap() != pid.to_string();
        until(|| lock.try_lock_shared().is_ok() || is_taken_over(), |&is_gone| is_gone);
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.command(PROGRAM, "stop").output().ok();
    }
}

impl Session {
    pub fn try_ask<R: Request>(&self, request: R) -> Result<R::Response> {
        self.wait(self.client.request(request))
    }

    #[track_caller]
    pub fn ask<R: Request>(&self, request: R) -> R::Response {
        self.try_ask(request).unwrap()
    }

    pub fn notice(&self) -> Notice {
        self.wait(self.notices.borrow_mut().recv()).unwrap()
    }

    pub fn wait<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime.block_on(async { tokio::time::timeout(PATIENCE, future).await.unwrap() })
    }
}

#[track_caller]
pub fn until<T: Debug>(mut look: impl FnMut() -> T, is_so: impl Fn(&T) -> bool) -> T {
    let started = Instant::now();
    loop {
        let seen = look();
        if is_so(&seen) {
            return seen;
        }
        assert!(started.elapsed() < PATIENCE, "still {seen:#?}");
        std::thread::sleep(
            (started.elapsed() / 20).clamp(Duration::from_millis(5), Duration::from_millis(200)),
        );
    }
}

#[track_caller]
pub fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn signal(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
