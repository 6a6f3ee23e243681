//! The PlayStation, in Mednafen.

use super::{Console, Image, IsDone, Picture, Program, mednafen};
use crate::capi::library::{self, PLAYSTATION};
use crate::project::{self, capture};
use crate::setup::{self, Tool};
use anyhow::Result;
use std::path::Path;
use xshell::cmd;

pub const CONSOLE: Console = Console {
    name: "psx",
    tools: &[
        Tool::Target(PLAYSTATION),
        setup::GCC,
        setup::AR,
        setup::MIPS_GCC,
        setup::MEDNAFEN,
    ],
    screen: [320, 240],
    can_press: true,
    library: |folder| Ok(library::build(PLAYSTATION, "acl", folder)?.path),
    link,
    run,
};

fn link(program: &Program, library: &Path) -> Result<Image> {
    const FLAGS: &str = "-march=mips1 -mfp32 -msoft-float -mno-abicalls -fno-pic -G0 \
        -ffreestanding -nostdlib -static -Wl,--build-id=none -Tcapi/console/psx/link.ld \
        capi/console/psx/start.s capi/console/psx/psx.c";
    let (sh, elf, file) = (project::shell()?, program.path("elf"), program.path("exe"));
    let compile = program.compile(&sh, "mipsel-linux-gnu-gcc");
    capture(compile.args(FLAGS.split(' ')).arg(library))?;
    capture(cmd!(sh, "mipsel-linux-gnu-objcopy -O binary {elf} {file}"))?;
    Ok(Image { elf, file })
}

fn run(exe: &Path, is_done: IsDone) -> Result<Picture> {
    let (sh, bios) = (project::shell()?, exe.with_file_name("bios.bin"));
    capture(cmd!(
        sh,
        "mipsel-linux-gnu-as -march=mips1 xtask/emulator/psx-bios.s -o {bios}"
    ))?;
    capture(cmd!(
        sh,
        "mipsel-linux-gnu-objcopy -O binary -j .text {bios}"
    ))?;
    let settings = [
        ("psx.bios_sanity", "0"),
        ("psx.bios_jp", &bios.to_string_lossy()),
        ("psx.correct_aspect", "0"),
        ("psx.input.port1.gamepad.cross", mednafen::HELD),
    ];
    mednafen::run(&settings, exe, is_done)
}
