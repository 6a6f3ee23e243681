//! The steps of `cargo xtask test` that are a few calls of cargo.

use crate::project::{self, THUMBV6M};
use crate::setup;
use crate::suite::{self, EVERYTHING};
use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// A workspace beside the main one, and the ways in which Clippy is to see it.
struct Workspace {
    folder: &'static str,
    /// What to select for the Cortex-M0+, if anything.
    on_device: &'static [&'static str],
    /// What to select for this machine, if anything.
    on_host: &'static [&'static str],
}

const OTHER_WORKSPACES: &[Workspace] = &[
    Workspace {
        folder: "fuzz",
        on_device: &[],
        on_host: &["--all-targets"],
    },
    Workspace {
        folder: "xtask/guest",
        on_device: &["--lib", "--bins"],
        on_host: &["--lib"],
    },
    Workspace {
        folder: "capi",
        on_device: &["--lib"],
        on_host: &[],
    },
    Workspace {
        folder: "xtask/no-panic",
        on_device: &["--lib", "--bins"],
        on_host: &[],
    },
    Workspace {
        folder: "firmware-demo",
        on_device: &["--workspace", "--bin", "firmware-demo"],
        on_host: &[
            "--workspace",
            "--profile",
            "test",
            "--bin",
            "harness",
            "--tests",
        ],
    },
];

impl Workspace {
    fn manifest(&self) -> String {
        format!("--manifest-path={}/Cargo.toml", self.folder)
    }

    fn clippy(&self, sh: &Shell, selection: &[&str]) -> Result<()> {
        let manifest = self.manifest();
        Ok(cmd!(
            sh,
            "cargo clippy --quiet --locked {manifest} {selection...} -- -D warnings"
        )
        .run()?)
    }
}

pub fn format() -> Result<()> {
    let sh = project::shell()?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    for manifest in OTHER_WORKSPACES.iter().map(Workspace::manifest) {
        cmd!(sh, "cargo fmt --all --check {manifest}").run()?;
    }
    Ok(())
}

/// Without the corpus the tests still pass, on data of our own, so its absence is told here.
pub fn corpus() -> Result<()> {
    println!("{}", project::corpus()?.display());
    Ok(())
}

pub fn examples() -> Result<()> {
    let sh = project::shell()?;
    cmd!(sh, "cargo build --quiet {EVERYTHING...} --examples").run()?;
    let metadata = cmd!(sh, "cargo metadata --no-deps --format-version 1").read()?;
    let metadata: Metadata = serde_json::from_str(&metadata)?;
    let targets = metadata
        .packages
        .iter()
        .flat_map(|package| &package.targets);
    let examples: Vec<_> = targets
        .filter(|target| target.kind == ["example"])
        .collect();
    ensure!(!examples.is_empty(), "there are no examples");
    for example in examples {
        let program = metadata
            .target_directory
            .join("debug/examples")
            .join(&example.name);
        cmd!(sh, "{program}").run()?;
    }
    Ok(())
}

#[derive(serde::Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    target_directory: std::path::PathBuf,
}

#[derive(serde::Deserialize)]
struct Package {
    targets: Vec<Target>,
}

#[derive(serde::Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

pub fn clippy() -> Result<()> {
    let sh = project::shell()?;
    let everything = ["--locked", "--workspace", "--all-targets", "--all-features"];
    cmd!(sh, "cargo clippy --quiet {everything...} -- -D warnings").run()?;
    let sh = setup::cross_target(THUMBV6M)?;
    for workspace in OTHER_WORKSPACES {
        if !workspace.on_host.is_empty() {
            workspace.clippy(&sh, workspace.on_host)?;
        }
        if !workspace.on_device.is_empty() {
            workspace.clippy(
                &sh,
                &[workspace.on_device, &["--target", THUMBV6M]].concat(),
            )?;
        }
    }
    Ok(())
}

pub fn features() -> Result<()> {
    const LIBRARY: &[&str] = &[
        "",
        "ff7",
        "x8an",
        "ala",
        "acl",
        "defmt",
        "embedded-io",
        "ff7,x8an,ala,acl,defmt,embedded-io",
    ];
    const ENCODERS: &[&str] = &["", "alloc", "demo"];

    let sh = setup::cross_target(THUMBV6M)?;
    for (package, selections) in [("ossicle", LIBRARY), ("ossicle-encoders", ENCODERS)] {
        for features in selections {
            cmd!(
                sh,
                "cargo clippy --quiet --locked --target {THUMBV6M} -p {package}"
            )
            .args(["--no-default-features", "--features", features])
            .args(["--", "-D", "warnings"])
            .run()?;
        }
    }
    Ok(())
}

pub fn doc() -> Result<()> {
    let sh = project::shell()?;
    sh.set_var("RUSTDOCFLAGS", "-D warnings");
    Ok(cmd!(
        sh,
        "cargo doc --quiet --locked --workspace --all-features --no-deps"
    )
    .run()?)
}

pub fn validator() -> Result<()> {
    setup::node_package("gltf-validator", "2.0.0-dev.3.10")?;
    suite::run_needing(&project::shell()?, "the glTF validator")
}

pub fn blender() -> Result<()> {
    setup::system_program("blender", &["blender", "python3-numpy"])?;
    suite::run_needing(&project::shell()?, "Blender")
}

pub fn harness() -> Result<()> {
    setup::cross_target(THUMBV6M)?;
    setup::emulator()?;
    setup::arm_binutils()?;
    setup::valgrind()?;
    suite::run_needing(&project::shell()?, "the emulator")?;
    suite::run_needing(&project::shell()?, "valgrind")
}
