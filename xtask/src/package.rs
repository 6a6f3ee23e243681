//! The crates as a user gets them: from packages, on the oldest Rust they claim, and on other systems.

use crate::project::{self, THUMBV6M};
use crate::setup;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use xshell::cmd;

const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const OLDEST_RUST: &str = env!("CARGO_PKG_RUST_VERSION");
/// The pinned release will not do: conda-forge, the fallback for rustup, lacks its `std` for macOS.
pub const DESKTOP_RUST: &str = "1.94.0";
pub const DESKTOPS: &[&str] = &["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
const FORMATS: [&str; 4] = ["ff7", "x8an", "ala", "acl"];

pub fn check() -> Result<()> {
    let outside = tempfile::tempdir()?;
    let (crates, outside) = (published()?, outside.path());
    unpack_packages(&crates, outside)?;
    let folder = |name: &str| outside.join(format!("{name}-{VERSION}"));

    // Until they are published, the packages stand in for each other's registry entries.
    let libraries = crates.iter().filter(|name| *name != "ossicle-cli");
    let patches = libraries.map(|name| {
        format!(
            "--config=patch.crates-io.{name}.path='{}'",
            folder(name).display()
        )
    });
    let (sh, cli) = (project::shell()?, folder("ossicle-cli"));
    sh.change_dir(outside);
    // The dependencies that the tests built are used again, but their `ossicle` stays in place.
    sh.set_var("CARGO_BUILD_BUILD_DIR", project::target_dir());
    sh.set_var("CARGO_TARGET_DIR", outside.join("target"));
    cmd!(
        sh,
        "cargo install --quiet --debug --root {outside} --path {cli} {patches...}"
    )
    .run()?;
    cmd!(sh, "{outside}/bin/ossicle demo -o demo").run()?;

    check_no_std_user(&folder("ossicle"), &outside.join("user"))
}

/// Checks the published crates on the compiler that their manifests name.
pub fn check_oldest_rust() -> Result<()> {
    check_with(OLDEST_RUST, &[], "--bins")
}

/// Checks the published crates and their tests for Windows and macOS.
pub fn check_desktops() -> Result<()> {
    check_with(DESKTOP_RUST, DESKTOPS, "--all-targets")
}

fn check_with(version: &str, targets: &[&str], parts: &str) -> Result<()> {
    let sh = project::shell()?;
    let toolchain = setup::other_rust(version, targets).context("it is not installed")?;
    sh.set_var("RUSTC", toolchain.join("rustc"));
    sh.set_var("CARGO_TARGET_DIR", project::target_dir().join(version));
    let check = cmd!(
        sh,
        "{toolchain}/cargo check --quiet --locked --all-features --lib {parts}"
    );
    let check = check.args(targets.iter().flat_map(|target| ["--target", target]));
    Ok(check.args(selection(&published()?)).run()?)
}

fn published() -> Result<Vec<String>> {
    let packages = project::packages()?.into_iter();
    let published = packages.filter(|package| package.publish.is_none());
    Ok(published.map(|package| package.name).collect())
}

fn selection(crates: &[String]) -> impl Iterator<Item = String> {
    crates.iter().map(|name| format!("--package={name}"))
}

fn unpack_packages(crates: &[String], folder: &Path) -> Result<()> {
    let sh = project::shell()?;
    // Installing them afterwards is the verification.
    let package = cmd!(
        sh,
        "cargo package --quiet --locked --allow-dirty --no-verify"
    );
    package.args(selection(crates)).run()?;
    for name in crates {
        let package = project::target_dir().join(format!("package/{name}-{VERSION}.crate"));
        // New timestamps, or cargo would take the sources for those that it last built.
        let listing = cmd!(sh, "tar -xzvmf {package} -C {folder}").read()?;
        let data = listing.lines().find(|path| !is_source(Path::new(path)));
        ensure!(data.is_none(), "{name} holds {data:?}, which is not source");
    }
    Ok(())
}

fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_metadata = ["Cargo.", ".cargo_vcs_info", "LICENSE-", "README"]
        .iter()
        .any(|start| name.starts_with(start));
    is_metadata || [".rs", ".h", ".html"].iter().any(|end| name.ends_with(end))
}

/// Checks a new `no_std` crate that uses the packaged library with each format alone.
fn check_no_std_user(library: &Path, folder: &Path) -> Result<()> {
    let sh = setup::cross_target(THUMBV6M)?;
    cmd!(sh, "cargo new --quiet --lib --vcs none {folder}").run()?;
    sh.change_dir(folder);
    cmd!(
        sh,
        "cargo add --quiet --no-default-features --path {library}"
    )
    .run()?;
    for format in FORMATS {
        let source = format!(
            "#![no_std]\npub use ossicle::{{any::File, playback::Player, {format}::Clip}};\n"
        );
        sh.write_file("src/lib.rs", source)?;
        cmd!(
            sh,
            "cargo check --quiet --target {THUMBV6M} --features ossicle/{format}"
        )
        .run()?;
    }
    Ok(())
}
