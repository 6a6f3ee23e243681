//! Debian's packages.

use super::{Tool, Unavailable};
use crate::project::{self, capture};
use anyhow::Result;
use std::env;
use xshell::cmd;

/// Blender's module links to these, though it opens no window.
const BLENDER_LIBRARIES: [&str; 6] = [
    "libgl1",
    "libsm6",
    "libxfixes3",
    "libxi6",
    "libxkbcommon0",
    "libxrender1",
];

/// Installs the packages that `tools` lack, in one go.
pub(super) fn install(tools: &[Tool]) -> Result<()> {
    let mut packages = Vec::new();
    for tool in tools.iter().filter(|tool| !tool.is_present()) {
        match tool {
            Tool::System(_, package) => packages.push(*package),
            Tool::Blender => packages.extend(BLENDER_LIBRARIES),
            _ => {}
        }
    }
    if packages.is_empty() {
        return Ok(());
    }
    let names = packages.join(" ");
    if !is_on_path("apt-get") {
        return Err(Unavailable(format!("what Debian packages as {names}")).into());
    }
    eprintln!("installing {names}");
    let sh = project::shell()?;
    let is_root = cmd!(sh, "id -u").read()? == "0";
    let sudo = if is_root { "env" } else { "sudo" };
    let apt = || cmd!(sh, "{sudo} DEBIAN_FRONTEND=noninteractive apt-get -qq");
    capture(apt().arg("update"))?;
    let install = apt().args(["install", "--no-install-recommends"]);
    capture(install.args(packages)).map(drop)
}

pub(super) fn is_on_path(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(&file).is_file())
}
