//! `eventlens serve`, `start` and `stop`, and what all commands that use the daemon share.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use eventlens_plugin_api::Home;
use tokio::runtime::Builder;

use crate::server;

#[derive(Args)]
pub struct ServeOptions {
    /// Serve one host on standard input and output, with an index of its own
    #[arg(long)]
    stdio: bool,

    /// Keep that index and its list of folders here [default: a temporary folder]
    #[arg(long, value_name = "DIR", requires = "stdio")]
    index: Option<PathBuf>,

    #[arg(long, hide = true, conflicts_with = "stdio")]
    on_demand: bool,
}

pub fn serve(options: ServeOptions) -> Result<ExitCode> {
    let runtime =
        Builder::new_multi_thread().worker_threads(2).max_blocking_threads(2048).enable_all().build()?;
    let served = match options.stdio {
        true => runtime.block_on(server::serve_stdio(options.index.as_deref())),
        false => runtime.block_on(server::serve_socket(options.on_demand)),
    };
    // A read of standard input cannot be cancelled.
    runtime.shutdown_background();
    served.map(|()| ExitCode::SUCCESS)
}

pub fn start() -> Result<ExitCode> {
    as_client(async {
        server::connect().await?;
        println!("{}", Home::of_user()?.socket()?.display());
        Ok(ExitCode::SUCCESS)
    })
}

pub fn stop() -> Result<ExitCode> {
    as_client(async {
        eprintln!(
            "{}",
            if server::stop().await? { "The daemon has stopped." } else { "No daemon is running." }
        );
        Ok(ExitCode::SUCCESS)
    })
}

pub fn as_client<T>(command: impl Future<Output = Result<T>>) -> Result<T> {
    Builder::new_current_thread().enable_all().build()?.block_on(command)
}
