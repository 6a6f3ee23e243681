//! The header, which cbindgen writes from `capi/src`.

use crate::{project, setup};
use anyhow::{Result, ensure};
use xshell::cmd;

pub const PATH: &str = "capi/include/ossicle.h";

pub const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-pedantic", "-Werror"];

pub fn rewrite() -> Result<()> {
    Ok(project::shell()?.write_file(PATH, generate()?)?)
}

/// The committed header is current, and compiles alone in both languages.
pub fn check() -> Result<()> {
    let sh = project::shell()?;
    ensure!(
        sh.read_file(PATH)?.lines().eq(generate()?.lines()),
        "{PATH} is out of date: run `cargo xtask capi --header`"
    );
    for language in [["-xc", "-std=c99"], ["-xc++", "-std=c++11"]] {
        cmd!(sh, "gcc {language...} {WARNINGS...} -fsyntax-only {PATH}").run()?;
    }
    Ok(())
}

fn generate() -> Result<String> {
    let cbindgen = setup::CBINDGEN.fetch()?;
    let sh = project::shell()?;
    project::capture(cmd!(
        sh,
        "{cbindgen} --config capi/cbindgen.toml capi/src/lib.rs"
    ))
}
