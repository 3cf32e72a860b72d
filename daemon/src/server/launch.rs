//! Reaching the user's one daemon: starting it if none runs, and replacing one that is older than this program.

use std::fs::TryLockError;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use eventlens_plugin_api::{Client, Hello, Home, Notifications, Stop, Welcome};
use tokio::time::{sleep, timeout};

use super::private_file;

/// The daemon holds a lock on this file while it lives, and writes its pid there.
pub(super) const LOCK: &str = "daemon.lock";
const LOG: &str = "daemon.log";
const LONGEST_LOG: u64 = 1 << 20;

const PATIENCE: Duration = Duration::from_secs(60);
const BETWEEN_TRIES: Duration = Duration::from_millis(5);

/// This program's file as it was at first, since an upgrade may replace it while it runs.
pub(super) struct Program {
    path: PathBuf,
    pub built: u64,
}

pub(super) static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let path = std::env::current_exe().unwrap_or_else(|_| "eventlens".into());
    let written = path.metadata().and_then(|file| file.modified()).ok();
    let since = written.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    Program { path, built: since.as_millis() as u64 }
});

/// Connects to the daemon of `EVENTLENS_HOME`, which is started if need be. Offsets count code points
/// until a `Hello` chooses another unit.
pub async fn connect() -> Result<(Client, Notifications)> {
    let home = Home::of_user()?;
    home.socket()?;
    let mut started = None;
    let connected = timeout(PATIENCE, reach(&home, &mut started)).await;
    if let Some(Started { mut child, .. }) = started {
        std::thread::spawn(move || child.wait());
    }
    connected.unwrap_or_else(|_| Err(unresponsive(&home)))
}

async fn reach(home: &Home, started: &mut Option<Started>) -> Result<(Client, Notifications)> {
    let mut has_replaced = false;
    loop {
        if let Ok((client, notifications)) = Client::connect(home).await
            && let Ok(Welcome { version, built, .. }) = client.request(Hello::default()).await
        {
            let is_older = (numbers(&version), built) < (numbers(env!("CARGO_PKG_VERSION")), PROGRAM.built);
            if !is_older || std::mem::replace(&mut has_replaced, true) {
                return Ok((client, notifications));
            }
            client.request(Stop {}).await.ok();
        } else if started.as_mut().map_or(Ok(true), |it| it.has_given_way(home))? && !is_locked(home) {
            *started = Some(Started::now(home)?);
        }
        sleep(BETWEEN_TRIES).await;
    }
}

/// Stops the daemon and waits until it has ended. Tells whether one was running.
pub async fn stop() -> Result<bool> {
    let (home, since) = (Home::of_user()?, Instant::now());
    let was_running = is_locked(&home);
    let pid = || std::fs::read(home.folder().join(LOCK)).ok();
    let mut stopped = None;
    // A client may start the next daemon at once, and that one is left to run.
    while is_locked(&home) && (stopped.is_none() || stopped == pid()) {
        ensure!(since.elapsed() < PATIENCE, unresponsive(&home));
        if stopped.is_none()
            && let Ok((client, _)) = Client::connect(&home).await
        {
            let asked = pid();
            stopped = timeout(PATIENCE, client.request(Stop {})).await.ok().and_then(Result::ok).and(asked);
        }
        sleep(BETWEEN_TRIES).await;
    }
    Ok(was_running)
}

struct Started {
    child: Child,
    /// How long the log was before.
    logged: u64,
}

impl Started {
    fn now(home: &Home) -> Result<Self> {
        let path = home.folder().join(LOG);
        let log = private_file(&path).with_context(|| format!("cannot open {}", path.display()))?;
        if log.metadata()?.len() > LONGEST_LOG {
            log.set_len(0).ok();
        }
        let (logged, mut command) = (log.metadata()?.len(), Command::new(&PROGRAM.path));
        command.args(["serve", "--on-demand"]).env(Home::VARIABLE, home.folder()).current_dir(home.folder());
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x208); // Detached, in a new group.
        let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn();
        Ok(Self { child: child.with_context(|| format!("cannot start {}", PROGRAM.path.display()))?, logged })
    }

    /// Whether it ended because another daemon had the lock. It is an error if it failed.
    fn has_given_way(&mut self, home: &Home) -> Result<bool> {
        let status = self.child.try_wait()?;
        if let Some(status) = status.filter(|status| !status.success()) {
            let (mut log, mut said) = (private_file(&home.folder().join(LOG))?, String::new());
            log.seek(SeekFrom::Start(self.logged)).and_then(|_| log.read_to_string(&mut said)).ok();
            let cause =
                said.rsplit_once("error: ").map_or(status.to_string(), |(_, cause)| cause.trim().into());
            bail!("the daemon could not start: {cause}");
        }
        Ok(status.is_some())
    }
}

fn is_locked(home: &Home) -> bool {
    let file = std::fs::File::open(home.folder().join(LOCK));
    file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn unresponsive(home: &Home) -> anyhow::Error {
    let pid = std::fs::read_to_string(home.folder().join(LOCK)).unwrap_or_default();
    let log = home.folder().join(LOG);
    anyhow::anyhow!(
        "the daemon does not answer\nhelp: see {}, or end process {pid}; nothing is lost",
        log.display()
    )
}

fn numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-', '+']).map_while(|part| part.parse().ok()).collect()
}
