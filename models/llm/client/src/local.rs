//! Supervises `eventlens-llm`: starts it when it is needed, again after a crash, and stops it when it is idle.

use std::collections::BTreeSet;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use eventlens_llm_wire::{LANES, Reply};

use crate::process::{self, Process};
use crate::{Error, Failure, Replier, Request, Result, gguf};

const IDLE_SECONDS: u64 = 300;
/// Writing is bound by memory, and more threads than this only wait for each other.
const MOST_THREADS: usize = 8;
/// After so many requests in a row that each crash it alone, the requests are not at fault.
const MOST_CRASHES: usize = 3;

type Work = (Vec<Request>, Replier);

pub struct Local {
    /// Changes when the model's file does.
    pub identity: String,
    work: Sender<Work>,
}

struct Supervisor {
    program: PathBuf,
    model: PathBuf,
    threads: usize,
    idle: Duration,
    process: Option<Process>,
}

impl Local {
    pub fn new(model: &Path, threads: Option<NonZeroU16>) -> Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
        let idle = std::env::var("EVENTLENS_LLM_IDLE").map_or(Ok(IDLE_SECONDS), |seconds| seconds.parse());
        let idle = idle.map_err(|_| Error::Model("EVENTLENS_LLM_IDLE must be a number of seconds".into()))?;
        let supervisor = Supervisor {
            program: process::program()?,
            model: model.into(),
            threads: threads.map_or(cores, |threads| threads.get().into()),
            idle: Duration::from_secs(idle),
            process: None,
        };
        let (work, queue) = mpsc::channel();
        std::thread::spawn(move || supervisor.serve(&queue));
        Ok(Self { identity: gguf::stamp(model)?, work })
    }

    pub fn begin(&self, requests: Vec<Request>, replier: Replier) {
        self.work.send((requests, replier)).ok();
    }
}

impl Supervisor {
    fn serve(mut self, queue: &Receiver<Work>) {
        loop {
            let work = match self.process {
                Some(_) => queue.recv_timeout(self.idle),
                None => queue.recv().map_err(Into::into),
            };
            match work {
                // Its caller left while it waited.
                Ok((_, caller)) if caller.send(Ok(None)).is_err() => {}
                Ok((requests, caller)) => {
                    if let Err(error) = self.answer(&requests, &caller) {
                        caller.send(Err(error)).ok();
                    }
                }
                Err(RecvTimeoutError::Timeout) => self.process = None,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// After a crash, each request that may have been in hand is tried alone, and fails if it crashes again.
    fn answer(&mut self, requests: &[Request], caller: &Replier) -> Result<()> {
        let mut open: BTreeSet<_> = (0..requests.len()).collect();
        let (mut suspects, mut crashes) = (0, 0);
        while let Some(&first) = open.first() {
            let is_alone = suspects > 0;
            let chosen = if is_alone { vec![first] } else { open.iter().copied().collect() };
            suspects -= usize::from(is_alone);
            match self.attempt(requests, &chosen, &mut open, caller)? {
                None => crashes = 0,
                Some(_) if !is_alone => suspects = LANES,
                Some(ending) if crashes + 1 == MOST_CRASHES => return Err(Error::Model(ending)),
                Some(ending) => {
                    crashes += 1;
                    open.remove(&first);
                    let reply = Reply { index: first, outcome: Err(Failure::Failed(ending)) };
                    caller.send(Ok(Some(reply))).map_err(|_| Error::Cancelled)?;
                }
            }
        }
        Ok(())
    }

    /// Tells how the program ended, if it did. Only a program that has answered everything is kept.
    fn attempt(
        &mut self,
        requests: &[Request],
        chosen: &[usize],
        open: &mut BTreeSet<usize>,
        caller: &Replier,
    ) -> Result<Option<String>> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => Process::start(&self.program, &self.model, self.threads, caller)?,
        };
        process.send(&Vec::from_iter(chosen.iter().map(|&index| &requests[index])));
        for _ in chosen {
            let Some(Reply { index, outcome }) = process.reply(caller)? else {
                return Ok(Some(process.end()));
            };
            open.remove(&chosen[index]);
            caller.send(Ok(Some(Reply { index: chosen[index], outcome }))).map_err(|_| Error::Cancelled)?;
        }
        self.process = Some(process);
        Ok(None)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// Stands in for the program. It answers "ok", unless "poison" is among the requests.
    const SCRIPT: &str = r#"echo 1
        while read -r line; do
            case $line in *poison*) echo "assertion failed" >&2; exit 7;; esac
            echo "$line" | grep -o '"prompt"' | awk '{ print "{\"index\":" NR-1 ",\"outcome\":{\"Ok\":\"ok\"}}" }'
        done"#;

    fn answer(prompts: &[&str]) -> Result<Vec<Reply>> {
        let script = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&script, SCRIPT).unwrap();
        let (program, model) = ("sh".into(), script.path().into());
        let mut supervisor = Supervisor { program, model, threads: 1, idle: Duration::MAX, process: None };
        let (caller, replies) = mpsc::channel();
        supervisor.answer(&Vec::from_iter(prompts.iter().map(|&prompt| Request::new(prompt, 1))), &caller)?;
        Ok(replies.try_iter().flatten().flatten().collect())
    }

    #[test]
    fn a_request_that_crashes_the_program_fails_alone() {
        let mut prompts = ["fine"; 20];
        prompts[11] = "poison";
        let replies = answer(&prompts).unwrap();
        assert!(replies.iter().map(|reply| reply.index).eq(0..20));
        let failed: Vec<_> = replies.into_iter().filter(|reply| reply.outcome.is_err()).collect();
        let cause = "eventlens-llm ended (exit status: 7)\nassertion failed";
        assert_eq!(failed, [Reply { index: 11, outcome: Err(Failure::Failed(cause.into())) }]);
    }

    #[test]
    fn a_program_that_always_crashes_is_given_up() {
        let error = answer(&["poison"; 50]).unwrap_err();
        assert!(error.to_string().contains("assertion failed"), "{error}");
    }
}
