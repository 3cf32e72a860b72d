//! One run of `eventlens-llm`.

use std::collections::VecDeque;
use std::env;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};

use eventlens_llm_wire::{Reply, VERSION};
use eventlens_network::files::cache::variable;

use crate::{Error, PATIENCE, Replier, Request, Result};

/// How many of its last complaints are shown when it ends.
const LAST_WORDS: usize = 6;

/// Where `EVENTLENS_LLM` says, or beside this program, or on PATH.
pub fn program() -> Result<PathBuf> {
    let name = format!("eventlens-llm{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|program| program.with_file_name(&name));
    let folders = env::var_os("PATH").unwrap_or_default();
    let mut places = beside.into_iter().chain(env::split_paths(&folders).map(|folder| folder.join(&name)));
    variable("EVENTLENS_LLM").or_else(|| places.find(|path| path.is_file())).ok_or(Error::NoProgram)
}

/// As [`program`], once it has been seen to start on this machine.
pub fn working_program() -> Result<PathBuf> {
    let program = program()?;
    let output = Command::new(&program).arg("--version").output().map_err(cannot_run(&program))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(cannot_run(&program)(format!("{} ({})", said.trim(), output.status)));
    }
    Ok(program)
}

fn cannot_run<E: Display>(program: &Path) -> impl Fn(E) -> Error {
    move |cause| Error::Model(format!("cannot run {}: {cause}", program.display()))
}

pub struct Process {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
    complaints: Option<JoinHandle<VecDeque<String>>>,
}

impl Process {
    /// Returns once the model is loaded.
    pub fn start(program: &Path, model: &Path, threads: usize, caller: &Replier) -> Result<Self> {
        let mut command = Command::new(program);
        command.arg(model).arg(threads.to_string());
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.map_err(cannot_run(program))?;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are pipes")
        };
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        let complaints = thread::spawn(|| {
            let mut last = VecDeque::new();
            for line in BufReader::new(errors).split(b'\n').map_while(Result::ok) {
                last.push_back(String::from_utf8_lossy(&line).into_owned());
                last.drain(..last.len().saturating_sub(LAST_WORDS));
            }
            last
        });
        let mut process = Self { child, input, lines, complaints: Some(complaints) };
        match process.line(caller)? {
            Some(version) if version == VERSION.to_string() => Ok(process),
            Some(_) => Err(Error::Model(format!(
                "{} is from another version of eventlens\nhelp: install both from the same version",
                program.display()
            ))),
            None => Err(Error::Model(format!("{} cannot be loaded: {}", model.display(), process.end()))),
        }
    }

    /// If it has ended, [`Self::reply`] says so.
    pub fn send(&mut self, requests: &[&Request]) {
        let line = serde_json::to_string(requests).unwrap_or_default() + "\n";
        self.input.write_all(line.as_bytes()).ok();
    }

    /// `None` if it has crashed.
    pub fn reply(&self, caller: &Replier) -> Result<Option<Reply>> {
        Ok(self.line(caller)?.and_then(|line| serde_json::from_str(&line).ok()))
    }

    fn line(&self, caller: &Replier) -> Result<Option<String>> {
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Err(RecvTimeoutError::Timeout) => caller.send(Ok(None)).map_err(|_| Error::Cancelled)?,
                line => return Ok(line.ok()),
            }
        }
    }

    /// Ends it, and tells how it ended.
    pub fn end(&mut self) -> String {
        self.child.kill().ok();
        let status = self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let mut lines = self.complaints.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        lines.push_front(format!("eventlens-llm ended ({status})"));
        if status.contains("SIGILL") {
            lines.push_back(
                "help: it was built for another processor; run `cargo xtask llm` on this one".into(),
            );
        } else if status.contains("SIGKILL") && lines.len() == 1 {
            lines.push_back("help: memory may have run out; try a smaller model".into());
        }
        Vec::from(lines).join("\n")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
