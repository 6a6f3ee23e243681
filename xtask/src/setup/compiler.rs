//! Releases of Rust.
//!
//! A `rust-toolchain.toml` would pin the compiler for users too, and would fail where that very
//! release is installed under another name and rustup can fetch nothing. So xtask goes by what
//! `rustc` says that it is.

use super::{Unavailable, system};
use crate::project::{self, capture};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use xshell::cmd;

/// Cycle counts, Clippy's lints and rustdoc's JSON all change with the compiler.
pub(super) const PINNED: &str = "1.95.0";

/// Makes every later [`project::shell`] use the pinned compiler. False if it is not installed.
pub fn pin() -> bool {
    let Ok(sh) = project::shell() else {
        return false;
    };
    let is_pinned = |version: String| version.split(' ').nth(1) == Some(PINNED);
    if capture(cmd!(sh, "rustc --version")).is_ok_and(is_pinned) {
        return true;
    }
    let is_installed = capture(cmd!(sh, "rustup run {PINNED} rustc --version")).is_ok();
    if is_installed {
        project::TOOLCHAIN.get_or_init(|| PINNED);
    }
    is_installed
}

pub(super) fn install_pinned() -> Result<()> {
    rustup_install(PINNED, &["--component=clippy,rustfmt"])?;
    ensure!(pin(), "rustup did not install it");
    Ok(())
}

/// The folder that holds `cargo` and `rustc` of this `version`, if it is installed with `targets`.
pub fn other_rust(version: &str, targets: &[&str]) -> Option<PathBuf> {
    let sh = project::shell().ok()?;
    let of_rustup = capture(cmd!(sh, "rustup run {version} rustc --print sysroot"));
    let prefix = of_rustup.map_or(private_prefix(version), |path| path.trim().into());
    let has_targets = (targets.iter()).all(|it| prefix.join("lib/rustlib").join(it).exists());
    Some(prefix.join("bin")).filter(|folder| folder.exists() && has_targets)
}

/// From rustup where that works, else from conda-forge.
pub(super) fn install_other(version: &str, targets: &[&str]) -> Result<()> {
    let flags = Vec::from_iter(targets.iter().flat_map(|&target| ["--target", target]));
    if rustup_install(version, &flags).is_ok() {
        return Ok(());
    }
    if !system::is_on_path("micromamba") {
        return Err(Unavailable("rustup or micromamba to fetch it".into()).into());
    }
    let (sh, prefix) = (project::shell()?, private_prefix(version));
    let create = cmd!(sh, "micromamba create -y -q -p {prefix} -c conda-forge");
    let libraries = (targets.iter()).map(|target| format!("rust-std-{target}={version}"));
    capture(create.arg(format!("rust={version}")).args(libraries)).map(drop)
}

fn private_prefix(version: &str) -> PathBuf {
    project::tools().join(format!("rust-{version}"))
}

fn rustup_install(version: &str, flags: &[&str]) -> Result<()> {
    let sh = project::shell()?;
    let install = cmd!(sh, "rustup toolchain install --profile minimal");
    capture(install.args(["--no-self-update", version]).args(flags)).map(drop)
}
