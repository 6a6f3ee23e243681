//! `core` for other processors: from rustup where that works, else built into a private sysroot.

use super::Unavailable;
use super::system::is_on_path;
use crate::project::{self, run_aside};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const LIBRARY_SOURCE: &str = "lib/rustlib/src/rust/library";

/// A shell in the top folder whose `cargo` can build with `--target TRIPLE`.
pub fn cross_target(triple: &str) -> Result<Shell> {
    if !is_present(triple)? {
        install(triple)?;
    }
    let sh = project::shell()?;
    let mut flags = codegen_flags(triple);
    if !is_in_toolchain(&sh, triple)? {
        flags.push(format!("--sysroot={}", private_sysroot(&sh)?.display()));
    }
    sh.set_var(flags_variable(triple), flags.join(" "));
    Ok(sh)
}

pub(super) fn is_present(triple: &str) -> Result<bool> {
    let sh = project::shell()?;
    Ok(is_in_toolchain(&sh, triple)? || library_folder(&private_sysroot(&sh)?, triple).exists())
}

pub(super) fn install(triple: &str) -> Result<()> {
    let sh = project::shell()?;
    if added_by_rustup(&sh, triple) {
        return Ok(());
    }
    build_core(&private_sysroot(&sh)?, triple)
}

/// Unlike RUSTFLAGS, this variable adds to the flags of a `.cargo/config.toml`.
pub fn flags_variable(triple: &str) -> String {
    let key = triple.to_uppercase().replace('-', "_");
    format!("CARGO_TARGET_{key}_RUSTFLAGS")
}

fn codegen_flags(triple: &str) -> Vec<String> {
    match triple {
        "mipsel-sony-psx" => vec![
            // LLVM puts loads in branch delay slots, which MIPS I cannot run: rust-lang/rust#150676.
            "-Cllvm-args=-disable-mips-delay-filler".into(),
            // Otherwise it overwrites `$gp`, through which an SDK reaches its small variables.
            "-Ctarget-feature=+noabicalls".into(),
        ],
        _ => Vec::new(),
    }
}

fn is_in_toolchain(sh: &Shell, triple: &str) -> Result<bool> {
    let folder = cmd!(sh, "rustc --print target-libdir --target {triple}");
    Ok(Path::new(&folder.ignore_stderr().read()?).exists())
}

fn added_by_rustup(sh: &Shell, triple: &str) -> bool {
    project::capture(cmd!(sh, "rustup target add {triple}")).is_ok()
        && is_in_toolchain(sh, triple).unwrap_or(false)
}

fn library_folder(sysroot: &Path, triple: &str) -> PathBuf {
    sysroot.join("lib/rustlib").join(triple).join("lib")
}

/// Each release of the compiler has its own.
fn private_sysroot(sh: &Shell) -> Result<PathBuf> {
    Ok(project::tools().join(format!("sysroot-{}", release(sh)?)))
}

fn release(sh: &Shell) -> Result<String> {
    let version = cmd!(sh, "rustc --version").read()?;
    let number = version.split(' ').nth(1).context("rustc has no version")?;
    Ok(number.into())
}

/// The source of `core`: the toolchain's own, or else conda-forge's of the same version.
fn library_source(sh: &Shell, sysroot: &Path, triple: &str) -> Result<PathBuf> {
    let toolchain = PathBuf::from(cmd!(sh, "rustc --print sysroot").read()?);
    let prefix = sysroot.join("rust-src");
    let candidates = [&toolchain, &prefix].map(|root| root.join(LIBRARY_SOURCE));
    if let Some(source) = candidates.iter().find(|source| source.exists()) {
        return Ok(source.clone());
    }
    if project::capture(cmd!(sh, "rustup component add rust-src")).is_ok() {
        return Ok(toolchain.join(LIBRARY_SOURCE));
    }
    if !is_on_path("micromamba") {
        let need = format!("the Rust target {triple}, or rust-src or micromamba to build it");
        return Err(Unavailable(need).into());
    }
    let number = release(sh)?;
    let create = cmd!(
        sh,
        "micromamba create -y -q -p {prefix} -c conda-forge --no-deps"
    );
    run_aside(create.arg(format!("rust-src={number}")))?;
    Ok(prefix.join(LIBRARY_SOURCE))
}

fn build_core(sysroot: &Path, triple: &str) -> Result<()> {
    eprintln!("building core for {triple}");
    let sh = project::shell()?;
    let builtins =
        library_source(&sh, sysroot, triple)?.join("compiler-builtins/compiler-builtins");
    sh.change_dir(sh.create_dir(sysroot.join("b"))?);
    sh.write_file("src/lib.rs", "#![no_std]\n")?;
    sh.write_file("Cargo.toml", manifest(&builtins))?;

    let flags = codegen_flags(triple).join(" ");
    sh.set_var("RUSTC_BOOTSTRAP", "1");
    sh.set_var(
        "RUSTFLAGS",
        format!("-Zforce-unstable-if-unmarked -Cembed-bitcode=yes -Cpanic=abort {flags}"),
    );
    let build = cmd!(
        sh,
        "cargo build --quiet --release --target {triple} --target-dir out"
    );
    project::capture(build.args(["--package", "compiler_builtins"]))?;

    let libraries = sh.create_dir(library_folder(sysroot, triple))?;
    for file in sh.read_dir(format!("out/{triple}/release/deps"))? {
        if file
            .extension()
            .is_some_and(|kind| kind == "rlib" || kind == "rmeta")
        {
            sh.copy_file(file, &libraries)?;
        }
    }
    Ok(())
}

/// A package that depends on `compiler_builtins`, and so on `core`. With an object file for each
/// routine, as in rustup's build, a program links only the routines that it calls.
fn manifest(builtins: &Path) -> String {
    format!(
        r#"[package]
name = "b"
edition = "2024"

[dependencies]
compiler_builtins = {{ path = {builtins:?}, features = ["rustc-dep-of-std", "mem"] }}

[profile.release.package.compiler_builtins]
codegen-units = 10000

[workspace]
"#
    )
}
