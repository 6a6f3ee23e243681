//! Installs what a task needs, if it is missing. Each call is quick when nothing is.

mod cross;
mod toolchain;

use crate::project::{self, run_aside};
use anyhow::Result;
pub use cross::{cross_target, flags_variable};
use std::path::PathBuf;
use std::{env, error, fmt};
pub use toolchain::rust_toolchain;
use xshell::{Shell, cmd};

/// Something that this machine lacks and that cannot be installed from here. Outside CI, a step
/// that fails with this is reported as skipped.
#[derive(Debug)]
pub struct Unavailable(pub String);

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "needs {}", self.0)
    }
}

impl error::Error for Unavailable {}

/// Makes `program` available, from the Debian `packages`.
pub fn system_program(program: &str, packages: &[&str]) -> Result<()> {
    if is_on_path(program) {
        return Ok(());
    }
    system_packages(packages)
}

/// Installs Debian `packages`, or fails with [`Unavailable`] without `apt-get` or the right to.
pub fn system_packages(packages: &[&str]) -> Result<()> {
    let sh = project::shell()?;
    let format = "--showformat=${db:Status-Status} ";
    let states = cmd!(sh, "dpkg-query --show {format}");
    if let Ok(states) = states.args(packages).ignore_stderr().read()
        && states.split_whitespace().all(|state| state == "installed")
    {
        return Ok(());
    }
    if !is_on_path("apt-get") || !is_root(&sh) {
        let names = packages.join(" ");
        return Err(Unavailable(format!("the system packages: {names}")).into());
    }
    eprintln!("installing {}", packages.join(" "));
    sh.set_var("DEBIAN_FRONTEND", "noninteractive");
    run_aside(cmd!(sh, "apt-get update -qq"))?;
    let install = cmd!(
        sh,
        "apt-get install -qq --no-install-recommends {packages...}"
    );
    project::capture(install).map(drop)
}

/// The path of the program that the crate `name` installs. `flags` go to `cargo install`.
pub fn cargo_tool(name: &str, version: &str, flags: &[&str]) -> Result<PathBuf> {
    let tools = project::tools();
    let mut program = tools.join("bin").join(name);
    program.set_extension(env::consts::EXE_EXTENSION);
    if !program.exists() {
        eprintln!("installing {name} {version}");
        let sh = project::shell()?;
        let install = cmd!(sh, "cargo install --quiet --locked --debug --root {tools}");
        run_aside(install.arg(format!("{name}@{version}")).args(flags))?;
    }
    Ok(program)
}

/// Lets scripts that run in a [`project::shell`] `require` the npm package `name`.
pub fn node_package(name: &str, version: &str) -> Result<()> {
    system_program("node", &["nodejs"])?;
    let prefix = project::tools().join("node");
    if prefix.join("node_modules").join(name).exists() {
        return Ok(());
    }
    system_program("npm", &["npm"])?;
    eprintln!("installing {name} {version}");
    let sh = project::shell()?;
    sh.create_dir(&prefix)?;
    let flags = ["--save-exact", "--no-audit", "--no-fund"];
    run_aside(cmd!(
        sh,
        "npm install {flags...} --prefix {prefix} {name}@{version}"
    ))
}

/// Installs the RP2040 emulator that the scripts of `xtask/emulator` use.
pub fn emulator() -> Result<()> {
    node_package("rp2040js", "1.4.3")
}

/// Installs `arm-none-eabi-objdump` and its kin.
pub fn arm_binutils() -> Result<()> {
    system_program("arm-none-eabi-objdump", &["binutils-arm-none-eabi"])
}

/// Installs `valgrind`, for callgrind.
pub fn valgrind() -> Result<()> {
    system_program("valgrind", &["valgrind"])
}

fn is_on_path(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(&file).is_file())
}

fn is_root(sh: &Shell) -> bool {
    cmd!(sh, "id -u").read().is_ok_and(|user| user == "0")
}
