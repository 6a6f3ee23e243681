//! The steps of `cargo xtask test` that are a few calls of cargo.

use crate::project::{self, THUMBV6M};
use crate::suite::{self, EVERYTHING};
use crate::{firmware, setup};
use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const EVERY_FEATURE: [&str; 3] = ["--locked", "--workspace", "--all-features"];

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
            "--examples",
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
    let packages = project::packages()?;
    let targets = packages.iter().flat_map(|package| &package.targets);
    let examples: Vec<_> = targets
        .filter(|target| target.kind == ["example"])
        .collect();
    ensure!(!examples.is_empty(), "there are no examples");
    for example in examples {
        let program = project::target_dir()
            .join("debug/examples")
            .join(&example.name);
        cmd!(sh, "{program}").run()?;
    }
    Ok(())
}

pub fn check() -> Result<()> {
    let sh = project::shell()?;
    Ok(cmd!(sh, "cargo check --quiet {EVERY_FEATURE...} --all-targets").run()?)
}

pub fn clippy() -> Result<()> {
    let sh = project::shell()?;
    let clippy = cmd!(sh, "cargo clippy --quiet {EVERY_FEATURE...} --all-targets");
    Ok(clippy.args(["--", "-D", "warnings"]).run()?)
}

pub fn workspaces() -> Result<()> {
    for workspace in OTHER_WORKSPACES {
        let sh = match workspace.folder {
            "firmware-demo" => firmware::shell()?,
            _ => setup::cross_target(THUMBV6M)?,
        };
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
    Ok(cmd!(sh, "cargo doc --quiet {EVERY_FEATURE...} --no-deps").run()?)
}

pub fn validator() -> Result<()> {
    suite::run_needing("the glTF validator")
}

pub fn blender() -> Result<()> {
    suite::run_needing("Blender")
}

pub fn harness() -> Result<()> {
    suite::run_needing("the emulator")?;
    suite::run_needing("valgrind")
}
