//! The Game Boy Advance, in mGBA.

use super::{Console, Emulator, Image, IsDone, Picture, Program};
use crate::capi::library;
use crate::project::{self, capture};
use crate::setup::{self, Tool};
use anyhow::{Context, Result};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use xshell::cmd;

/// Arm code, which is quicker than Thumb once `link.ld` has put it in fast RAM.
const TARGET: &str = "armv4t-none-eabi";
const DISPLAY: [u32; 2] = [240, 160];

pub const CONSOLE: Console = Console {
    name: "gba",
    tools: &[
        Tool::Target(TARGET),
        setup::GCC,
        setup::AR,
        setup::ARM_GCC,
        setup::MGBA,
    ],
    screen: [160, 106],
    can_press: true,
    library: |folder| Ok(library::build(TARGET, "acl", folder)?.path),
    link,
    run,
};

fn link(program: &Program, library: &Path) -> Result<Image> {
    const FLAGS: &str = "-mcpu=arm7tdmi -marm -ffreestanding -nostdlib \
        -Wl,--enable-non-contiguous-regions -Tcapi/console/gba/link.ld \
        capi/console/gba/start.s capi/console/gba/gba.c capi/console/project.c";
    let (sh, elf, file) = (project::shell()?, program.path("elf"), program.path("gba"));
    let compile = program.compile(&sh, "arm-none-eabi-gcc");
    capture(compile.args(FLAGS.split(' ')).arg(library).arg("-lgcc"))?;
    capture(cmd!(sh, "arm-none-eabi-objcopy -O binary {elf} {file}"))?;
    Ok(Image { elf, file })
}

fn run(rom: &Path, is_done: IsDone) -> Result<Picture> {
    let (sh, runner) = (project::shell()?, rom.with_file_name("mgba"));
    capture(cmd!(sh, "gcc xtask/emulator/mgba.c -lmgba -o {runner}"))?;
    let mut emulator = Emulator(
        Command::new(runner)
            .arg(rom)
            .stdout(Stdio::piped())
            .spawn()?,
    );
    let mut frames = emulator.0.stdout.take().context("mGBA has no output")?;
    let mut frame = image::RgbaImage::new(DISPLAY[0], DISPLAY[1]);
    loop {
        frames
            .read_exact(&mut frame)
            .context("the program did not finish")?;
        let frame = image::DynamicImage::from(frame.clone()).into_rgb8();
        if is_done(&frame) {
            return Ok(frame);
        }
    }
}
