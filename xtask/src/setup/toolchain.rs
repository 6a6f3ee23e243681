//! Another release of Rust: from rustup where that works, else from conda-forge.

use super::{Unavailable, is_on_path};
use crate::project::{self, run_aside};
use anyhow::Result;
use std::path::PathBuf;
use xshell::cmd;

/// The folder that holds `cargo` and `rustc` of this `version`.
pub fn rust_toolchain(version: &str) -> Result<PathBuf> {
    let sh = project::shell()?;
    let prefix = project::tools().join(format!("rust-{version}"));
    if prefix.join("bin/rustc").exists() {
        return Ok(prefix.join("bin"));
    }
    let install = cmd!(
        sh,
        "rustup toolchain install --profile minimal --no-self-update {version}"
    );
    if project::capture(install).is_ok() {
        let sysroot = cmd!(sh, "rustup run {version} rustc --print sysroot").read()?;
        return Ok(PathBuf::from(sysroot).join("bin"));
    }
    if !is_on_path("micromamba") {
        return Err(Unavailable(format!("Rust {version}, from rustup or micromamba")).into());
    }
    eprintln!("installing Rust {version}");
    run_aside(cmd!(
        sh,
        "micromamba create -y -q -p {prefix} -c conda-forge rust={version}"
    ))?;
    Ok(prefix.join("bin"))
}
