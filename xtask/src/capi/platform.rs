//! The processors that C programs are linked for and run on.

use super::header::WARNINGS;
use super::library::PLAYSTATION;
use crate::project::{self, THUMBV6M, capture};
use crate::setup::{self, Tool};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

pub struct Platform {
    pub triple: &'static str,
    /// What the names of gcc and binutils start with.
    tools: &'static str,
    flags: &'static str,
    libgcc: Option<&'static str>,
    emulator: &'static str,
}

const ARM_TOOLS: &str = "arm-none-eabi";
/// Thumb's frame pointer is the register that Linux takes a call's number in.
const BARE_METAL: &str = "-ffreestanding -fomit-frame-pointer -nostdlib -static \
    -Wl,--gc-sections,-e,_start -Icapi/tests/sdk";
const LIBGCC: Option<&str> = Some("-lgcc");

pub const CORTEX_M0: Platform = Platform {
    triple: THUMBV6M,
    tools: ARM_TOOLS,
    flags: "-mcpu=cortex-m0plus -mthumb",
    libgcc: LIBGCC,
    emulator: "qemu-arm",
};

pub const MIPS_I: Platform = Platform {
    triple: PLAYSTATION,
    tools: "mipsel-linux-gnu",
    flags: "-march=mips1 -mfp32 -msoft-float -mno-abicalls -fno-pic -G0",
    libgcc: LIBGCC,
    emulator: "qemu-mipsel",
};

pub const RISC_V: Platform = Platform {
    triple: "riscv32imc-unknown-none-elf",
    tools: "riscv64-unknown-elf",
    flags: "-march=rv32imc -mabi=ilp32 -mno-relax",
    libgcc: LIBGCC,
    emulator: "qemu-riscv32",
};

/// Rust has no such target. An SH-4 runs the SH-2's code.
pub const SH_2: Platform = Platform {
    triple: "sh-elf",
    tools: "sh-elf",
    flags: "-m2 -mb -Wl,-e,__start,-z,max-page-size=4096,-Ttext=0x400000",
    libgcc: LIBGCC,
    emulator: "qemu-sh4eb",
};

pub const PLATFORMS: [Platform; 5] = [
    CORTEX_M0,
    // The C is Arm code and the library Thumb, as in many Game Boy Advance programs.
    Platform {
        triple: "thumbv4t-none-eabi",
        tools: ARM_TOOLS,
        flags: "-mcpu=arm7tdmi -marm",
        libgcc: LIBGCC,
        emulator: "qemu-arm -cpu ti925t",
    },
    MIPS_I,
    RISC_V,
    Platform {
        triple: "armebv7r-none-eabi",
        tools: ARM_TOOLS,
        flags: "-mbig-endian -march=armv7-r+idiv -marm",
        // Debian builds none that is big-endian.
        libgcc: None,
        emulator: "qemu-armeb",
    },
];

/// What it takes to check the library on every platform.
pub const TOOLS: &[Tool] = &[
    Tool::Target(PLATFORMS[0].triple),
    Tool::Target(PLATFORMS[1].triple),
    Tool::Target(PLATFORMS[2].triple),
    Tool::Target(PLATFORMS[3].triple),
    Tool::Target(PLATFORMS[4].triple),
    setup::CBINDGEN,
    setup::GXX,
    setup::AR,
    setup::ARM_GCC,
    setup::MIPS_GCC,
    setup::RISCV_GCC,
    Tool::SuperH,
    setup::QEMU,
];

/// C sources that make one program.
pub struct Program {
    pub name: String,
    pub sources: Vec<PathBuf>,
    /// Where its embedded characters and files are.
    pub data: PathBuf,
}

impl Platform {
    /// The name of a cross tool such as `gcc` or `nm`.
    pub fn tool(&self, name: &str) -> String {
        format!("{}-{name}", self.tools)
    }

    /// Compiles the portable library, and gives the object file, in a folder of its own.
    pub fn compile_portable(&self, source: &Path) -> Result<PathBuf> {
        let (sh, gcc) = (project::shell()?, self.tool("gcc"));
        let object = sh
            .create_dir(source.with_file_name(self.triple))?
            .join("ossicle.o");
        let compile = cmd!(
            sh,
            "{gcc} -std=c99 {WARNINGS...} -O2 -Icapi/include -c {source}"
        );
        let flags = BARE_METAL.split(' ').chain(self.flags.split(' '));
        capture(compile.args(flags).arg("-o").arg(&object))?;
        Ok(object)
    }

    /// Links `program` with `library` and a stand-in for an SDK, and gives the ELF file.
    pub fn link(&self, program: &Program, library: &Path) -> Result<PathBuf> {
        let (sh, elf) = (project::shell()?, library.with_file_name(&program.name));
        let compile = program.compile(&sh, &self.tool("gcc"), &elf);
        let compile = compile
            .args(BARE_METAL.split(' '))
            .args(self.flags.split(' '));
        // The library comes first, where Rust's own archive would capture the SDK's symbols.
        let libraries = compile.arg(library).arg("capi/tests/sdk/sdk.c");
        capture(libraries.args(self.libgcc))?;
        Ok(elf)
    }

    /// What `elf` prints under qemu.
    pub fn run(&self, elf: &Path) -> Result<String> {
        let mut words = self.emulator.split(' ');
        let emulator = words.next().context("no emulator is named")?;
        let sh = project::shell()?;
        output(cmd!(sh, "{emulator} {words...} {elf}"))
    }
}

impl Program {
    /// Links for this machine with AddressSanitizer, and gives the executable.
    pub fn link_sanitized(&self, library: &Path) -> Result<PathBuf> {
        let (sh, path) = (project::shell()?, self.data.join(&self.name));
        let compile = self.compile(&sh, "gcc", &path);
        capture(
            compile
                .args(["-fsanitize=address", "-Wl,--gc-sections"])
                .arg(library),
        )?;
        Ok(path)
    }

    fn compile<'a>(&self, sh: &'a Shell, compiler: &str, output: &Path) -> xshell::Cmd<'a> {
        let Self { sources, data, .. } = self;
        cmd!(
            sh,
            "{compiler} -std=c99 {WARNINGS...} -Icapi/include -I{data} -Wa,-I{data} {sources...}"
        )
        .arg("-o")
        .arg(output)
    }
}

/// What `command` prints. If it fails, the error has the last line of that too.
pub fn output(command: xshell::Cmd) -> Result<String> {
    let shown = command.to_string();
    let output = command.ignore_status().output()?;
    let (printed, complaint) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    let last_line = printed.lines().last().unwrap_or_default();
    anyhow::ensure!(
        output.status.success(),
        "`{shown}` ended with {}: {last_line}\n{complaint}",
        output.status
    );
    Ok(printed.into())
}
