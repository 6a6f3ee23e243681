//! Where things are, and how programs are run there.

use crate::setup::Unavailable;
use anyhow::{Result, ensure};
use ossicle_test_support::Corpus;
use std::path::{Path, PathBuf};
use std::{io, process};
use xshell::{Cmd, Shell};

/// The Cortex-M0+ of the RP2040.
pub const THUMBV6M: &str = "thumbv6m-none-eabi";

/// The top folder of the project.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is inside the project")
}

/// The ignored folder that tools are installed into.
pub fn tools() -> PathBuf {
    root().join(".tools")
}

/// The target directory that the workspaces beside the main one share, so that each dependency is
/// built once.
pub fn cross_target_dir() -> PathBuf {
    root().join("target/cross")
}

/// Whether `name` is among those `chosen` on the command line, where none means all.
pub fn is_chosen(name: &str, chosen: &[String]) -> bool {
    chosen.is_empty() || chosen.iter().any(|other| other == name)
}

/// The folder of real files: `OSSICLE_CORPUS`, by default `../shared/corpus`.
pub fn corpus() -> Result<PathBuf, Unavailable> {
    let folder = Corpus::root();
    folder
        .canonicalize()
        .map_err(|_| Unavailable(format!("the corpus at {}", folder.display())))
}

/// A shell in the top folder, in which `node` finds the installed packages.
pub fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(root());
    shell.set_var("NODE_PATH", tools().join("node/node_modules"));
    Ok(shell)
}

/// Runs `command` with all that it prints on standard error, which keeps standard output for
/// results.
pub fn run_aside(command: Cmd) -> Result<()> {
    let shown = command.to_string();
    let status = process::Command::from(command)
        .stdout(io::stderr())
        .status()?;
    ensure!(status.success(), "`{shown}` failed");
    Ok(())
}

/// What `command` prints. If it fails, the error is what it said on standard error.
pub fn capture(command: Cmd) -> Result<String> {
    let output = command.ignore_status().output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", complaint.trim_end());
    Ok(String::from_utf8(output.stdout)?)
}
