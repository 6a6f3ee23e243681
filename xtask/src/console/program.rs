//! The C that the consoles share.

use super::Console;
use super::picture::{Picture, Report};
use crate::capi::{WARNINGS, library};
use crate::project::{self, capture};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

pub const EXAMPLE: &str = "capi/console/main.c";
pub const CHECK: &str = "capi/tests/console/check.c";

/// `game.c`, with [`EXAMPLE`] or [`CHECK`].
pub struct Program {
    main: &'static str,
    /// Holds `hero.h`, and all that is built.
    folder: PathBuf,
}

impl Program {
    pub fn new(main: &'static str, folder: &Path) -> Self {
        let folder = folder.into();
        Self { main, folder }
    }

    pub fn path(&self, extension: &str) -> PathBuf {
        let name = Path::new(self.main).file_name().unwrap_or_default();
        self.folder.join(name).with_extension(extension)
    }

    /// Makes the `elf`, once a console has added its flags and files.
    pub fn compile<'a>(&self, sh: &'a Shell, compiler: impl AsRef<Path>) -> Cmd<'a> {
        let (Self { main, folder }, compiler, elf) = (self, compiler.as_ref(), self.path("elf"));
        cmd!(
            sh,
            "{compiler} -std=c99 {WARNINGS...} -O2 -ffunction-sections -fdata-sections
            -Wl,--gc-sections -Icapi/include -Icapi/console -I{folder}
            capi/console/game.c {main} -o {elf}"
        )
    }
}

/// What `check.c` shows on this machine, with the screen and the button of `console`.
pub fn run_here(console: &Console, folder: &Path) -> Result<(Report, Picture)> {
    let (sh, [width, height]) = (project::shell()?, console.screen);
    let library = library::build(&library::host()?, "acl", &folder.join("host"))?;
    let program = Program::new(CHECK, &folder.join("host"));
    let compile = program.compile(&sh, "gcc").arg("-I").arg(folder).args([
        format!("-DWIDTH={width}"),
        format!("-DHEIGHT={height}"),
        format!("-DBUTTON={}", u8::from(console.can_press)),
    ]);
    let sources = ["capi/tests/console/host.c", "capi/console/project.c"];
    capture(compile.args(sources).arg(library.path))?;

    let mut report = sh.cmd(program.path("elf")).output()?.stdout;
    let character = report.split_off(report.len() / 2);
    let picture = |bytes| Picture::from_raw(width, height, bytes).context("a picture is short");
    let report = Report::read(&picture(report)?, console.screen)
        .context("this machine showed no results")?;
    Ok((report, picture(character)?))
}
