//! The Saturn, in Mednafen.

use super::{Console, Image, IsDone, Picture, Program, mednafen};
use crate::capi::portable::{self, BIG_ENDIAN};
use crate::project::{self, capture};
use crate::setup::{self, Tool};
use anyhow::Result;
use std::path::{Path, PathBuf};
use xshell::cmd;

pub const CONSOLE: Console = Console {
    name: "saturn",
    tools: &[
        Tool::Target(BIG_ENDIAN.triple),
        setup::GCC,
        Tool::SuperH,
        setup::MEDNAFEN,
    ],
    screen: [320, 240],
    can_press: true,
    library,
    link,
    run,
};

fn library(folder: &Path) -> Result<PathBuf> {
    let (sh, source) = (
        project::shell()?,
        portable::write("acl", &[BIG_ENDIAN], folder)?,
    );
    let object = source.with_extension("o");
    capture(cmd!(
        sh,
        "sh-elf-gcc -m2 -O2 -ffunction-sections -fdata-sections -Icapi/include -c {source} -o {object}"
    ))?;
    Ok(object)
}

fn link(program: &Program, library: &Path) -> Result<Image> {
    const FLAGS: &str = "-m2 -nostartfiles -Tcapi/console/saturn/link.ld \
        capi/console/saturn/start.s capi/console/saturn/saturn.c capi/console/project.c";
    let (sh, elf, file) = (project::shell()?, program.path("elf"), program.path("bin"));
    let compile = program.compile(&sh, "sh-elf-gcc");
    capture(compile.args(FLAGS.split(' ')).arg(library))?;
    capture(cmd!(sh, "sh-elf-objcopy -O binary {elf} {file}"))?;
    Ok(Image { elf, file })
}

fn run(program: &Path, is_done: IsDone) -> Result<Picture> {
    let (sh, work) = (project::shell()?, tempfile::tempdir()?);
    let source = project::root().join("xtask/emulator/saturn-bios.s");
    sh.change_dir(work.path());
    sh.copy_file(program, "program.bin")?;
    capture(cmd!(
        sh,
        "sh-elf-gcc -m2 -nostdlib -Wl,-Ttext=0,-e,0 {source} -o bios"
    ))?;
    capture(cmd!(sh, "sh-elf-objcopy -O binary -j .text bios"))?;
    // Any file of this extension starts the Saturn with no disc.
    let (bios, empty) = (work.path().join("bios"), work.path().join("empty.ss"));
    sh.write_file(&empty, [0; 1024])?;
    let settings = [
        ("ss.bios_sanity", "0"),
        ("ss.bios_jp", &bios.to_string_lossy()),
        ("ss.bios_na_eu", &bios.to_string_lossy()),
        // Otherwise fetching an instruction never misses the cache.
        ("ss.dbg_exe_cem", "full"),
        ("ss.correct_aspect", "0"),
        ("ss.input.port1.gamepad.a", mednafen::HELD),
    ];
    mednafen::run(&settings, &empty, is_done)
}
