//! Where things are, and how programs are run there.

use crate::setup::Unavailable;
use anyhow::{Result, ensure};
use ossicle_test_support::Corpus;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, io, iter, process};
use xshell::{Cmd, Shell, cmd};

/// The Cortex-M0+ of the RP2040.
pub const THUMBV6M: &str = "thumbv6m-none-eabi";

/// The rustup toolchain to use, if it is not the default one.
pub static TOOLCHAIN: OnceLock<&str> = OnceLock::new();

/// The top folder of the project.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is inside the project")
}

/// The ignored folder that tools are installed into.
pub fn tools() -> PathBuf {
    root().join(".tools")
}

/// Where the SH-2's compiler is installed.
pub fn superh_programs() -> PathBuf {
    tools().join("sh-elf/usr/bin")
}

/// The target directory that all the workspaces share, so that each dependency is built once.
pub fn target_dir() -> PathBuf {
    let chosen = env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
    root().join(chosen)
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

/// A shell in the top folder, in which `node` finds the installed packages, and the SH-2's
/// compiler is on the path.
pub fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(root());
    shell.set_var("NODE_PATH", tools().join("node/node_modules"));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = iter::once(superh_programs()).chain(env::split_paths(&path));
    shell.set_var("PATH", env::join_paths(folders)?);
    shell.set_var("CARGO_TARGET_DIR", target_dir());
    // As in the main workspace, whose dependencies the others can then use again.
    shell.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    if let Some(toolchain) = TOOLCHAIN.get() {
        shell.set_var("RUSTUP_TOOLCHAIN", toolchain);
    }
    Ok(shell)
}

/// A [`shell`] in which the compiler takes unstable flags. Build scripts notice that, and would run
/// again at every switch, so it has a target directory of its own.
pub fn unstable_shell() -> Result<Shell> {
    let shell = shell()?;
    shell.set_var("RUSTC_BOOTSTRAP", "1");
    shell.set_var("CARGO_TARGET_DIR", target_dir().join("unstable"));
    Ok(shell)
}

/// The packages of the main workspace.
pub fn packages() -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    let sh = shell()?;
    let json = cmd!(sh, "cargo metadata --no-deps --format-version 1").read()?;
    Ok(serde_json::from_str::<Metadata>(&json)?.packages)
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    /// The registries that it may go to, if not all.
    pub publish: Option<Vec<String>>,
    pub targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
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
