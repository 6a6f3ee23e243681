//! A program that holds the translation of each integer operation to Rust's own.

mod operations;

use super::BYTE_ORDERS;
use crate::project::{self, capture};
use crate::setup::{self, flags_variable};
use anyhow::Result;
use std::path::{Path, PathBuf};
use xshell::cmd;

const PROTOTYPE: &str = "uint32_t ossicle_probe(uint32_t seed);";
const EXPORT: &str = r#"#[unsafe(no_mangle)]
    extern "C" fn ossicle_probe(seed: u32) -> u32 { checksum(seed) }"#;
const MAIN: &str = r#"#include <stdio.h>
    int main(void) { printf("%u", (unsigned)ossicle_probe(1)); return 0; }
"#;

/// Writes the program's C into `folder`. Gives the file, and what it must print.
pub fn write(folder: &Path) -> Result<(PathBuf, String)> {
    let (sh, rust, c) = (
        project::shell()?,
        folder.join("probe.rs"),
        folder.join("probe.c"),
    );
    let operations = include_str!("operations.rs");
    sh.write_file(&rust, format!("#![no_std]\n{operations}{EXPORT}"))?;
    let source = super::source(&BYTE_ORDERS, PROTOTYPE, |triple| {
        let flags = setup::cross_target(triple)?.var(flags_variable(triple))?;
        let flags = flags.split_whitespace();
        capture(cmd!(
            sh,
            "rustc -O --edition=2024 --crate-type=lib --target {triple} {flags...}
            -Ccodegen-units=1 --emit=llvm-ir=- {rust}"
        ))
    })?;
    sh.write_file(&c, source + MAIN)?;
    Ok((c, operations::checksum(1).to_string()))
}
