//! `eventlens lsp`.

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

#[derive(Args)]
pub struct Options {
    /// Changes nothing. Some editors pass it
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: Options) -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let was_shut_down = runtime.block_on(crate::lsp::serve());
    // The thread that reads standard input would wait for the editor to close it.
    runtime.shutdown_background();
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
