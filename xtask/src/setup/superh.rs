//! GCC for the SH-2. Debian has it from release 13 on, so its packages are unpacked into `.tools/`
//! with the libraries that they run on. That needs no root, and leaves the system's packages alone.

use super::Unavailable;
use super::system::is_on_path;
use crate::project::{self, capture};
use anyhow::{Context, Result};
use std::path::Path;
use std::{env, fs};
use xshell::{Shell, cmd};

pub(super) const GCC: &str = "sh-elf-gcc";

const RELEASE: &str = "trixie";
const PACKAGES: &str = "gcc-sh-elf binutils-sh-elf libnewlib-sh-elf-dev \
    libc6 libgcc-s1 libgmp10 libisl23 libmpc3 libmpfr6 libstdc++6 libzstd1 zlib1g";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

pub(super) fn install() -> Result<()> {
    let (sh, home) = (project::shell()?, project::tools().join("sh-elf"));
    let work = tempfile::tempdir_in(sh.create_dir(project::tools())?)?;
    sh.change_dir(work.path());
    download(&sh)?;
    for file in sh.read_dir(".")? {
        if file.extension().is_some_and(|kind| kind == "deb") {
            capture(cmd!(sh, "dpkg-deb --extract {file} root"))?;
        }
    }
    let programs = "root/usr/bin root/usr/libexec -type f -executable ! -name *.so*".split(' ');
    for program in cmd!(sh, "find {programs...}").read()?.lines() {
        run_on_own_libraries(&sh, Path::new(program))?;
    }
    // Only a whole installation is found.
    Ok(fs::rename(work.path().join("root"), home)?)
}

/// Fetches the packages from the mirror that this machine uses, with an index of their own.
fn download(sh: &Shell) -> Result<()> {
    let missing = || {
        Unavailable(format!(
            "{GCC} and newlib on the path, or Debian to get them"
        ))
    };
    if !is_on_path("apt-get") {
        return Err(missing().into());
    }
    let targets = cmd!(sh, "apt-get indextargets --no-release-info --format");
    let known = targets.args(["$(REPO_URI)", "Component: main"]).read()?;
    let is_debian = |uri: &&str| uri.contains("/debian") && !uri.contains("security");
    let mirror = known.lines().find(is_debian);
    let source = format!(
        "deb [signed-by={KEYRING}] {} {RELEASE} main\n",
        mirror.ok_or_else(missing)?
    );
    sh.write_file("sources.list", source)?;
    sh.write_file("status", "")?;
    sh.create_dir("lists/partial")?;
    sh.create_dir("cache/archives/partial")?;
    let here = sh.current_dir();
    let options = &[
        ("Etc::sourcelist", "sources.list"),
        ("Etc::sourceparts", "none"),
        ("State::lists", "lists"),
        ("State::status", "status"),
        ("Cache", "cache"),
    ]
    .map(|(name, path)| format!("-oDir::{name}={}", here.join(path).display()));
    capture(cmd!(sh, "apt-get -qq {options...} update --error-on=any"))?;
    capture(cmd!(sh, "apt-get -qq {options...} download").args(PACKAGES.split(' '))).map(drop)
}

/// Puts a script in the place of `program`, which starts it with the unpacked C library's loader.
fn run_on_own_libraries(sh: &Shell, program: &Path) -> Result<()> {
    let path = sh.current_dir().join(program);
    if !sh.read_binary_file(&path)?.starts_with(b"\x7FELF") {
        return Ok(());
    }
    let libraries = format!("usr/lib/{}-linux-gnu", env::consts::ARCH);
    let is_loader = |name: &&str| name.starts_with("ld-linux");
    let files = cmd!(sh, "ls root/{libraries}").read()?;
    let loader = files
        .lines()
        .find(is_loader)
        .context("libc6 has no loader")?;
    let up = "/..".repeat(program.components().count() - 2);
    let script = format!(
        r#"#!/bin/sh
self=$(readlink -f "$0")
libraries=${{self%/*}}{up}/{libraries}
exec "$libraries/{loader}" --library-path "$libraries" --argv0 "$0" "$self.elf" "$@"
"#
    );
    let (permissions, mut moved) = (fs::metadata(&path)?.permissions(), path.clone());
    moved.as_mut_os_string().push(".elf");
    fs::rename(&path, moved)?;
    sh.write_file(&path, script)?;
    Ok(fs::set_permissions(path, permissions)?)
}
