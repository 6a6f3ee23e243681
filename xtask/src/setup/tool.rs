//! Each tool: how to tell that it is there, and how to get it.

use super::{Unavailable, compiler, cross, superh, system};
use crate::project::{self, capture, run_aside};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::{env, fmt};
use xshell::cmd;

pub const NODE: Tool = Tool::System("node", "nodejs");
pub const NPM: Tool = Tool::System("npm", "npm");
pub const PYTHON: Tool = Tool::System("python3.11", "python3.11-venv");
pub const VALGRIND: Tool = Tool::System("valgrind", "valgrind");
pub const GCC: Tool = Tool::System("gcc", "gcc");
pub const GXX: Tool = Tool::System("g++", "g++");
pub const AR: Tool = Tool::System("ar", "binutils");
pub const GNU_TIME: Tool = Tool::System("time", "time");
pub const QEMU: Tool = Tool::System("qemu-arm", "qemu-user");
pub const ARM_BINUTILS: Tool = Tool::System("arm-none-eabi-objdump", "binutils-arm-none-eabi");
pub const ARM_GCC: Tool = Tool::System("arm-none-eabi-gcc", "gcc-arm-none-eabi");
pub const MIPS_GCC: Tool = Tool::System("mipsel-linux-gnu-gcc", "gcc-mipsel-linux-gnu");
pub const RISCV_GCC: Tool = Tool::System("riscv64-unknown-elf-gcc", "gcc-riscv64-unknown-elf");
pub const MEDNAFEN: Tool = Tool::System("/usr/games/mednafen", "mednafen");
pub const MGBA: Tool = Tool::System("/usr/include/mgba/core/core.h", "libmgba-dev");
pub const EMULATOR: Tool = Tool::Node("rp2040js", "1.4.3");
pub const VALIDATOR: Tool = Tool::Node("gltf-validator", "2.0.0-dev.3.10");
pub const CBINDGEN: Tool = Tool::Crate("cbindgen", "0.29.4", &[]);
pub const DEFMT_PRINT: Tool = Tool::Crate("defmt-print", "1.2.0", &[]);
pub const ELF2UF2: Tool = Tool::Crate("elf2uf2-rs", "2.2.0", &["--no-default-features"]);

const BLENDER_VERSION: &str = "5.0.1";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// A program on the path or a file's whole path, and the Debian package that has it.
    System(&'static str, &'static str),
    /// An npm package and its version, which scripts in a [`project::shell`] can `require`.
    Node(&'static str, &'static str),
    /// A crate, its version, and flags for `cargo install`.
    Crate(&'static str, &'static str, &'static [&'static str]),
    /// Blender as a Python module.
    Blender,
    /// GCC and binutils for the Saturn's SH-2, which a [`project::shell`] has on its path.
    SuperH,
    /// `core` for a Rust target.
    Target(&'static str),
    /// The compiler that Clippy's verdicts and the recorded cycles depend on.
    PinnedRust,
    /// Another release of Rust, with `std` for these targets too.
    Rust(&'static str, &'static [&'static str]),
}

impl Tool {
    pub fn is_present(&self) -> bool {
        match *self {
            Self::System(program, _) => system::is_on_path(program),
            Self::Node(..) | Self::Crate(..) => self.path().exists(),
            Self::Blender => self.path().join(BLENDER_VERSION).exists(),
            Self::SuperH => self.path().exists() || system::is_on_path(superh::GCC),
            Self::Target(triple) => cross::is_present(triple).unwrap_or(false),
            Self::PinnedRust => compiler::pin(),
            Self::Rust(version, targets) => compiler::other_rust(version, targets).is_some(),
        }
    }

    /// Gets the tool if it is missing, and gives its path. A system package is only asked for.
    pub fn fetch(&self) -> Result<PathBuf> {
        if !self.is_present() {
            self.install().with_context(|| format!("getting {self}"))?;
        }
        Ok(self.path())
    }

    /// Whether getting it may mean compiling it.
    pub(super) fn is_built(&self) -> bool {
        matches!(self, Self::Crate(..) | Self::Target(_))
    }

    fn path(&self) -> PathBuf {
        let tools = project::tools();
        match *self {
            Self::System(program, _) => program.into(),
            Self::Node(name, _) => tools.join("node/node_modules").join(name),
            Self::Crate(name, ..) => tools.join(format!("bin/{name}{}", env::consts::EXE_SUFFIX)),
            Self::Blender => tools.join("blender"),
            Self::SuperH => project::superh_programs(),
            Self::Target(_) | Self::PinnedRust | Self::Rust(..) => tools,
        }
    }

    fn install(&self) -> Result<()> {
        if !matches!(self, Self::System(..)) {
            eprintln!("getting {self}");
        }
        let (sh, tools) = (project::shell()?, project::tools());
        match *self {
            Self::System(..) => Err(Unavailable(format!("{self}: run `cargo xtask setup`")).into()),
            Self::Node(name, version) => {
                let (npm, prefix) = (NPM.fetch()?, sh.create_dir(tools.join("node"))?);
                let install = cmd!(sh, "{npm} install --save-exact --no-audit --no-fund");
                let package = format!("{name}@{version}");
                run_aside(install.arg("--prefix").arg(prefix).arg(package))
            }
            Self::Crate(name, version, flags) => {
                let install = cmd!(sh, "cargo install --quiet --locked --debug --root {tools}");
                capture(install.arg(format!("{name}@{version}")).args(flags)).map(drop)
            }
            Self::Blender => {
                let (python, venv) = (PYTHON.fetch()?, self.path());
                run_aside(cmd!(sh, "{python} -m venv {venv}"))?;
                let pip = cmd!(sh, "{venv}/bin/pip install --quiet --no-compile");
                capture(pip.arg(format!("bpy=={BLENDER_VERSION}")))?;
                // Only an installation that works is marked as done.
                capture(cmd!(sh, "{venv}/bin/python -c 'import bpy'"))?;
                Ok(sh.write_file(venv.join(BLENDER_VERSION), "")?)
            }
            Self::SuperH => superh::install(),
            Self::Target(triple) => cross::install(triple),
            Self::PinnedRust => compiler::install_pinned(),
            Self::Rust(version, targets) => compiler::install_other(version, targets),
        }
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::System(program, _) => write!(f, "{program}"),
            Self::Node(name, version) | Self::Crate(name, version, _) => {
                write!(f, "{name} {version}")
            }
            Self::Blender => write!(f, "Blender {BLENDER_VERSION}"),
            Self::SuperH => write!(f, "{}", superh::GCC),
            Self::Target(triple) => write!(f, "the Rust target {triple}"),
            Self::PinnedRust => write!(f, "Rust {}", compiler::PINNED),
            Self::Rust(version, _) => write!(f, "Rust {version}"),
        }
    }
}
