//! The two ways to serve: on the user's one socket, or on standard input and output.

use std::fs::TryLockError;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use eventlens_plugin_api::Home;
use interprocess::local_socket::ListenerOptions;
use interprocess::local_socket::tokio::prelude::*;
use tokio::task::JoinSet;

use super::launch::{LOCK, PROGRAM};
use super::{Daemon, connection, private_file};

/// A daemon that was started on demand ends after this long with no folder and no client.
const LINGER: Duration = Duration::from_secs(10 * 60);

/// How often it looks whether its socket is still there.
const ROUNDS: Duration = Duration::from_secs(10);

pub async fn serve_socket(is_on_demand: bool) -> Result<()> {
    #[cfg(unix)]
    if is_on_demand {
        rustix::process::setsid().ok();
    }
    let home = Home::of_user()?;
    let Some(_lock) = lock(home.folder())? else {
        return if is_on_demand {
            Ok(())
        } else {
            bail!("a daemon is already running\nhelp: run `eventlens stop`")
        };
    };
    let (socket, mut ended) = (home.socket()?, std::pin::pin!(signalled()?));
    let daemon = Daemon::start(home.folder())?;
    // The lock proves that a socket which is there already is stale.
    let bind = || -> io::Result<_> {
        ListenerOptions::new()
            .name(home.socket_name()?)
            .try_overwrite(true)
            .reclaim_name(false)
            .create_tokio()
    };
    let mut listener = bind().with_context(|| format!("cannot listen on {}", socket.display()))?;
    tracing::info!("eventlens {} is listening on {}", env!("CARGO_PKG_VERSION"), socket.display());
    let (mut clients, mut rounds, mut last_used) =
        (JoinSet::new(), tokio::time::interval(ROUNDS), Instant::now());
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted.map(tokio::io::split) {
                Ok((input, output)) => drop(clients.spawn(connection::serve(daemon.clone(), input, output, false))),
                // Out of file descriptors, until a client leaves.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            },
            Some(_) = clients.join_next() => last_used = Instant::now(),
            _ = rounds.tick() => {
                let is_unused = clients.is_empty() && daemon.folders.paths().is_empty();
                if !home.folder().join(LOCK).exists() {
                    return close(&daemon);
                } else if is_on_demand && is_unused && last_used.elapsed() > LINGER {
                    break;
                } else if cfg!(unix) && !socket.exists() {
                    listener = bind()?;
                }
            }
            () = daemon.stopped.wait() => break,
            () = &mut ended => break,
        }
    }
    drop(listener);
    std::fs::remove_file(socket).ok();
    close(&daemon)?;
    // The system lets go of it when the process has ended, and `eventlens stop` waits for that.
    std::mem::forget(_lock);
    Ok(())
}

/// A daemon for one host alone. Its index is in `folder`, or else in one that ends with it.
pub async fn serve_stdio(folder: Option<&Path>) -> Result<()> {
    let scratch =
        folder.is_none().then(|| tempfile::Builder::new().prefix("eventlens-").tempdir()).transpose()?;
    let home = Home::at(
        &scratch.as_ref().map_or(folder.unwrap_or(Path::new("")).into(), |it| it.path().join("home")),
    )?;
    let _lock = lock(home.folder())?
        .with_context(|| format!("another daemon is using {}", home.folder().display()))?;
    let (ended, daemon) = (signalled()?, Daemon::start(home.folder())?);
    tokio::select! {
        () = connection::serve(daemon.clone(), tokio::io::stdin(), tokio::io::stdout(), true) => {}
        () = ended => {}
    }
    close(&daemon)
}

/// `None` if another daemon has the folder.
fn lock(folder: &Path) -> Result<Option<std::fs::File>> {
    LazyLock::force(&PROGRAM);
    let path = folder.join(LOCK);
    let mut file = private_file(&path).with_context(|| format!("cannot open {}", path.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => return Ok(None),
        locked => locked.with_context(|| format!("cannot lock {}", path.display()))?,
    }
    file.set_len(0).and_then(|()| write!(file, "{}", std::process::id())).ok();
    tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).log_internal_errors(false).init();
    Ok(Some(file))
}

fn close(daemon: &Arc<Daemon>) -> Result<()> {
    tokio::task::block_in_place(|| daemon.scheduler.close());
    Ok(())
}

#[cfg(unix)]
fn signalled() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    // A file that may not grow is then a write that fails, as on a full disk, and not the daemon's end.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn signalled() -> io::Result<impl Future<Output = ()>> {
    Ok(async { tokio::signal::ctrl_c().await.unwrap_or_default() })
}
