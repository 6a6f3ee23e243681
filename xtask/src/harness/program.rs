//! Builds the programs of `xtask/guest`.

use crate::project::{self, THUMBV6M, run_aside};
use crate::setup;
use anyhow::Result;
use std::collections::HashSet;
use std::path::PathBuf;
use xshell::{Shell, cmd};

/// The programs that are known to be up to date.
#[derive(Default)]
pub struct Programs(HashSet<PathBuf>);

impl Programs {
    /// The ELF file of `name` for the Cortex-M0+.
    pub fn for_emulator(&mut self, name: &str) -> Result<PathBuf> {
        let path = project::target_dir()
            .join(THUMBV6M)
            .join("release")
            .join(name);
        if !self.0.contains(&path) {
            build(
                &setup::cross_target(THUMBV6M)?,
                name,
                &["--target", THUMBV6M],
            )?;
            self.0.insert(path.clone());
        }
        Ok(path)
    }

    /// The executable of `name` for this machine.
    pub fn for_host(&mut self, name: &str) -> Result<PathBuf> {
        let path = project::target_dir().join("release").join(name);
        if !self.0.contains(&path) {
            build(&project::shell()?, name, &[])?;
            self.0.insert(path.clone());
        }
        Ok(path)
    }
}

fn build(sh: &Shell, name: &str, flags: &[&str]) -> Result<()> {
    sh.change_dir("xtask/guest");
    run_aside(cmd!(
        sh,
        "cargo build --quiet --release --bin {name} {flags...}"
    ))
}
