//! The crates as a user gets them: from packages or from git, and on the oldest Rust they claim.

use crate::project::{self, THUMBV6M};
use crate::setup;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const OLDEST_RUST: &str = env!("CARGO_PKG_RUST_VERSION");
const CRATES: [&str; 3] = ["ossicle", "ossicle-encoders", "ossicle-cli"];
const FORMATS: [&str; 4] = ["ff7", "x8an", "ala", "acl"];

pub fn check() -> Result<()> {
    let outside = tempfile::tempdir()?;
    let [library, encoders, cli] = unpacked_packages(outside.path())?;

    let sh = project::shell()?;
    sh.change_dir(outside.path());
    // Until they are published, the packages stand in for each other's registry entries.
    let patches = [("ossicle", &library), ("ossicle-encoders", &encoders)]
        .map(|(name, path)| format!("--config=patch.crates-io.{name}.path='{}'", path.display()));
    let from_package = format!("--path={}", cli.display());
    install_and_run_demo(&sh, &[&from_package, &patches[0], &patches[1]])?;
    let from_git = format!(
        "--git=file://{}",
        repository(&outside.path().join("git"))?.display()
    );
    install_and_run_demo(&sh, &[&from_git, "--locked", "ossicle-cli"])?;

    build_no_std_user(&library, &outside.path().join("user"))
}

/// Checks the three crates, with all features, on the compiler that their manifests name.
pub fn check_oldest_rust() -> Result<()> {
    let sh = project::shell()?;
    let toolchain = setup::rust_toolchain(OLDEST_RUST)?;
    let cargo = toolchain.join("cargo");
    sh.set_var("RUSTC", toolchain.join("rustc"));
    sh.set_var("CARGO_TARGET_DIR", project::root().join("target/oldest"));
    let selection = selection();
    Ok(cmd!(
        sh,
        "{cargo} check --quiet --locked --all-features {selection...}"
    )
    .run()?)
}

fn selection() -> [String; 3] {
    CRATES.map(|name| format!("--package={name}"))
}

fn unpacked_packages(folder: &Path) -> Result<[PathBuf; 3]> {
    let sh = project::shell()?;
    let (selection, target) = (selection(), target_dir());
    // Installing them afterwards is the verification.
    cmd!(sh, "cargo package --quiet --locked --allow-dirty --no-verify --target-dir {target} {selection...}").run()?;
    for name in CRATES {
        let package = target.join(format!("package/{name}-{VERSION}.crate"));
        // New timestamps, or cargo would take the sources for those that it last built.
        let listing = cmd!(sh, "tar -xzvmf {package} -C {folder}").read()?;
        let data = listing.lines().find(|path| !is_source(Path::new(path)));
        ensure!(data.is_none(), "{name} holds {data:?}, which is not source");
    }
    Ok(CRATES.map(|name| folder.join(format!("{name}-{VERSION}"))))
}

fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_metadata = ["Cargo.", ".cargo_vcs_info", "LICENSE-", "README"]
        .iter()
        .any(|start| name.starts_with(start));
    is_metadata || name.ends_with(".rs")
}

/// A repository of the committed files, since cargo cannot fetch from a shallow checkout.
fn repository(folder: &Path) -> Result<&Path> {
    let sh = project::shell()?;
    let files = cmd!(sh, "git archive HEAD").output()?.stdout;
    sh.change_dir(sh.create_dir(folder)?);
    cmd!(sh, "tar -x").stdin(files).run()?;
    cmd!(sh, "git init --quiet").run()?;
    cmd!(sh, "git add --all").run()?;
    cmd!(
        sh,
        "git -c user.name=xtask -c user.email= commit --quiet --no-gpg-sign -m Copy"
    )
    .run()?;
    Ok(folder)
}

fn install_and_run_demo(sh: &Shell, source: &[&str]) -> Result<()> {
    let (root, target) = (sh.create_temp_dir()?, target_dir());
    let root = root.path();
    sh.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    cmd!(
        sh,
        "cargo install --quiet --debug --root {root} --target-dir {target} {source...}"
    )
    .run()?;
    Ok(cmd!(sh, "{root}/bin/ossicle demo -o {root}/demo").run()?)
}

/// Builds a new `no_std` crate that uses the packaged library with each format alone.
fn build_no_std_user(library: &Path, folder: &Path) -> Result<()> {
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
            "cargo build --quiet --target {THUMBV6M} --features ossicle/{format}"
        )
        .run()?;
    }
    Ok(())
}

fn target_dir() -> PathBuf {
    project::root().join("target/installed")
}
