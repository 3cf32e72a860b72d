//! `eventlens watch` and `unwatch`.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use eventlens_formats::writers::printable;
use eventlens_plugin_api::{Client, Code, FolderState, GetStatus, Status, Subscribe, Unwatch, Watch};
use indicatif::{ProgressBar, ProgressStyle};

use super::daemon::as_client;
use super::status::{printable_lines, summary};
use super::{Failures, report};
use crate::server;

const WHILE_BUSY: Duration = Duration::from_millis(200);

/// A change to the index wakes the display sooner.
const WHILE_READY: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct Options {
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,

    /// Return at once, and show no progress
    #[arg(long, short)]
    detach: bool,

    /// Return when all that is there now has been indexed
    #[arg(long, conflicts_with = "detach")]
    wait: bool,
}

pub fn run(options: Options) -> Result<ExitCode> {
    as_client(async {
        let (client, _) = server::connect().await?;
        let (mut failures, mut folders) = (Failures::default(), Vec::new());
        for folder in &options.folders {
            match client.request(Watch { path: absolute(folder)? }).await {
                Ok(folder) => folders.push(folder.path),
                Err(error) => failures.report(error),
            }
        }
        folders.iter().for_each(|folder| eprintln!("Watching {}", printable(folder)));
        if !options.detach && !folders.is_empty() {
            let mut display = Display { folders, told: HashSet::new(), bar: None, is_whole: true };
            tokio::select! {
                biased;
                _ = tokio::signal::ctrl_c() => {
                    display.clear();
                    eprintln!("\nOnly the display has stopped. The daemon goes on watching until `eventlens unwatch`.");
                }
                followed = display.follow(options.wait) => followed?,
            }
            failures.0 += usize::from(options.wait && !display.is_whole);
        }
        failures.exit_code()
    })
}

pub fn unwatch(folders: Vec<PathBuf>) -> Result<ExitCode> {
    as_client(async {
        let ((client, _), mut failures) = (server::connect().await?, Failures::default());
        for folder in &folders {
            match client.request(Unwatch { path: absolute(folder)? }).await {
                Ok(_) => eprintln!("No longer watching {}", printable(&folder.display().to_string())),
                Err(error) => failures.report(error),
            }
        }
        failures.exit_code()
    })
}

fn absolute(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path)?.into_os_string().into_string().ok();
    absolute.with_context(|| format!("the name of {} is not UTF-8", path.display()))
}

struct Display {
    folders: Vec<String>,
    /// The lines that have been shown and are still true.
    told: HashSet<String>,
    bar: Option<ProgressBar>,
    /// Whether every folder was ready, with no failed file, when last seen.
    is_whole: bool,
}

impl Display {
    async fn follow(&mut self, until_settled: bool) -> Result<()> {
        let (client, mut notices) = server::connect().await?;
        client.request(Subscribe::default()).await.ok();
        loop {
            let Some(status) = status(&client).await? else {
                self.clear();
                anyhow::ensure!(!until_settled, "the daemon stopped before it had finished");
                eprintln!("The daemon has stopped. Watching goes on when it next starts.");
                return Ok(());
            };
            let is_busy = self.show(&status);
            if !is_busy && (until_settled || !status.folders.iter().any(|it| self.folders.contains(&it.path)))
            {
                return Ok(());
            }
            if !is_busy {
                tokio::time::timeout(WHILE_READY, notices.recv()).await.ok();
            }
            let drain = async { while notices.recv().await.is_some() {} };
            tokio::time::timeout(WHILE_BUSY, drain).await.ok();
        }
    }

    /// Tells whether there is work left.
    fn show(&mut self, status: &Status) -> bool {
        let folders = Vec::from_iter(status.folders.iter().filter(|it| self.folders.contains(&it.path)));
        let is_busy = |state| matches!(state, FolderState::Scanning | FolderState::Indexing);
        let is_any_busy = folders.iter().any(|folder| is_busy(folder.state));
        if !is_any_busy {
            self.clear();
        } else if io::stderr().is_terminal() {
            let style =
                ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} files").expect("a valid template");
            let bar = self.bar.get_or_insert_with(|| ProgressBar::new(0).with_style(style));
            let queue = folders.iter().map(|folder| folder.queue as u64).sum::<u64>();
            bar.set_length(queue.max(bar.length().unwrap_or(0)));
            bar.set_position(bar.length().unwrap_or(0) - queue);
            bar.set_message(if status.loading.is_some() { "Loading the model" } else { "Indexing" });
        }
        let is_ours = |path: &str| self.folders.iter().any(|folder| Path::new(path).starts_with(folder));
        let failed =
            status.failed.iter().filter(|it| is_ours(&it.path)).map(|it| (true, printable_lines(&it.reason)));
        let warned = status.warnings.iter().filter(|it| is_ours(&it.path));
        let warned = warned.map(|it| (false, format!("warning: {}", printable_lines(&it.reason))));
        let settled = folders.iter().filter(|folder| !is_busy(folder.state)).map(|it| (false, summary(it)));
        let lines = Vec::from_iter(failed.chain(warned).chain(settled));
        for (is_error, line) in lines.iter().filter(|(_, line)| !self.told.contains(line)) {
            let tell = || if *is_error { report(line) } else { eprintln!("{line}") };
            self.bar.as_ref().map_or_else(tell, |bar| bar.suspend(tell));
        }
        if !is_any_busy {
            self.told.clear();
        }
        self.told.extend(lines.into_iter().map(|(_, line)| line));
        self.is_whole = folders.iter().all(|folder| folder.state == FolderState::Ready && folder.failed == 0);
        is_any_busy
    }

    fn clear(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
    }
}

/// `None` if the daemon has gone.
async fn status(client: &Client) -> Result<Option<Status>> {
    match client.request(GetStatus {}).await {
        Err(error) if error.code == Code::DISCONNECTED => Ok(None),
        status => Ok(Some(status?)),
    }
}
