//! Reads HTML, PDF and DOCX in a process of their own, so that a crash, a hang or a bomb costs one file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use eventlens_events::Mistake;
use serde::{Deserialize, Serialize};

use super::{docx, html, limits, pdf};
use crate::Date;

const DID_NOT_RUN: &str = "its reader could not run";

#[derive(Clone, Copy, Debug)]
pub enum Reader {
    Html,
    Pdf,
    Docx,
}

/// What a reader takes out of a file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Extracted {
    pub text: String,
    /// The code point at which each page starts.
    pub pages: Vec<usize>,
    /// The date of the text, as the file writes it.
    pub published: Option<String>,
    /// When the file was first made, by its own account.
    pub created: Option<Date>,
    pub warning: Option<String>,
}

impl Reader {
    fn argument(self) -> &'static str {
        match self {
            Self::Html => "--internal-read=html",
            Self::Pdf => "--internal-read=pdf",
            Self::Docx => "--internal-read=docx",
        }
    }

    fn read(self, bytes: Vec<u8>) -> Result<Extracted, String> {
        let extracted = match self {
            Self::Html => html::read(&bytes),
            Self::Pdf => pdf::read(bytes),
            Self::Docx => docx::read(&bytes),
        }?;
        limits::check_text(extracted.text.len())?;
        Ok(extracted)
    }
}

/// If this process was started to read a file for another, does that and exits.
pub fn serve_if_child() {
    let argument = std::env::args_os().nth(1).unwrap_or_default();
    let mut readers = [Reader::Html, Reader::Pdf, Reader::Docx].into_iter();
    let Some(reader) = readers.find(|reader| argument == reader.argument()) else { return };
    let outcome = limits::read_whole(io::stdin()).and_then(|bytes| {
        #[cfg(unix)]
        restrain(limits::time_for(bytes.len()));
        reader.read(bytes)
    });
    let mut out = io::BufWriter::new(io::stdout());
    let is_sent = serde_json::to_writer(&mut out, &outcome).is_ok() && out.flush().is_ok();
    std::process::exit(if is_sent { 0 } else { 1 });
}

/// The limit on time ends a hung reader whose parent has been killed.
#[cfg(unix)]
fn restrain(time: Duration) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    let memory = limits::MEMORY_BYTES as u64;
    for (resource, limit) in
        [(Resource::Data, memory), (Resource::Cpu, time.as_secs() + 1), (Resource::Core, 0)]
    {
        // This fails only where the limit is lower already.
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) }).ok();
    }
}

pub fn read(reader: Reader, bytes: Vec<u8>) -> Result<Extracted, String> {
    // This name holds when an upgrade replaces the program under a running daemon.
    let own = Some(PathBuf::from("/proc/self/exe")).filter(|path| path.exists());
    let program = own.map_or_else(std::env::current_exe, Ok).map_err(cannot_start)?;
    let time = limits::time_for(bytes.len());
    supervise(Command::new(program).arg(reader.argument()), bytes, time)
}

fn supervise(command: &mut Command, bytes: Vec<u8>, time: Duration) -> Result<Extracted, String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(cannot_start)?;
    let (Some(mut stdin), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        unreachable!("all three are piped");
    };
    let (sender, answer) = mpsc::channel();
    thread::spawn(move || {
        // A reader that stops early says why, or else is reported as crashed.
        stdin.write_all(&bytes).ok();
        drop((stdin, bytes));
        let read = |pipe: &mut dyn io::Read| io::read_to_string(pipe).unwrap_or_default();
        sender.send((read(&mut { stdout }), read(&mut { stderr })))
    });
    let answer = answer.recv_timeout(time);
    let status = child.kill().and_then(|()| child.wait());
    let (stdout, stderr) =
        answer.map_err(|_| format!("reading it took longer than the limit of {} seconds", time.as_secs()))?;
    serde_json::from_str(&stdout).unwrap_or_else(|_| {
        Err(if stderr.contains("memory allocation") {
            limits::too_large("its content, unpacked,", limits::MEMORY_BYTES)
        } else if status.is_ok_and(was_told_to_stop) {
            format!("{DID_NOT_RUN}: it was stopped")
        } else {
            "the reader crashed on it; the file may be damaged".into()
        })
    })
}

fn cannot_start(error: io::Error) -> String {
    format!("{DID_NOT_RUN}: {error}")
}

/// Ctrl-C and a service manager signal the reader along with its parent.
fn was_told_to_stop(status: ExitStatus) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::process::ExitStatusExt;

        use rustix::process::Signal;
        [Signal::INT, Signal::TERM, Signal::HUP].iter().any(|it| status.signal() == Some(it.as_raw()))
    }
    // STATUS_CONTROL_C_EXIT
    #[cfg(not(unix))]
    (status.code() == Some(0xC000_013A_u32.cast_signed()))
}

/// Whether a failure to read says nothing about the file.
pub fn is_passing(mistake: &Mistake) -> bool {
    mistake.cause.starts_with(DID_NOT_RUN)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn outcome_of(script: &str, time: Duration) -> String {
        supervise(Command::new("sh").args(["-c", script]), vec![0; 1 << 20], time).unwrap_err()
    }

    #[test]
    fn a_reader_that_crashes_is_reported() {
        assert!(outcome_of("kill -KILL $$", Duration::from_secs(60)).contains("crashed"));
    }

    #[test]
    fn a_reader_that_is_told_to_stop_does_not_blame_the_file() {
        assert!(is_passing(&Mistake::new("a.pdf", outcome_of("kill -TERM $$", Duration::from_secs(60)))));
    }

    #[test]
    fn a_reader_that_hangs_is_stopped() {
        assert!(outcome_of("exec sleep 3600", Duration::from_millis(50)).contains("took longer"));
    }
}
