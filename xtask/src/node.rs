//! Node packages, and the browser that tests drive.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{command, root, run};

pub fn npm(words: &str) -> Command {
    command(if cfg!(windows) { "npm.cmd" } else { "npm" }, words)
}

/// Installs what the lock file in a folder of the workspace lists, unless that is there already.
pub fn packages(folder: &str) -> Result<()> {
    let folder = root().join(folder);
    let lock = fs::read(folder.join("package-lock.json"))?;
    let installed = folder.join("node_modules").join(".installed-lock.json");
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        run(npm("ci --no-audit --no-fund").current_dir(&folder)).context("this needs Node.js 26 or later")?;
        fs::write(installed, lock)?;
    }
    Ok(())
}

/// Makes sure that `launch` in tests/browser.mjs can start Chromium.
pub fn browser() -> Result<()> {
    packages(".")?;
    let can_launch = command("node", "tests/browser.mjs").output()?.status.success();
    if can_launch {
        return Ok(());
    }
    let from_debian = || {
        run(&mut command("apt-get", "update"))?;
        run(&mut command("apt-get", "install --yes --no-install-recommends chromium fonts-liberation"))?;
        run(&mut command("node", "tests/browser.mjs"))
    };
    // Playwright's own build needs neither Debian nor root.
    from_debian()
        .or_else(|_| run(&mut npm("exec -- playwright-core install --only-shell chromium")))
        .context("install Chromium, or set CHROMIUM to the path of Chromium or Chrome")
}
