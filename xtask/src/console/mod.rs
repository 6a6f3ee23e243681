//! `cargo xtask console`: builds the example of `capi/console`, and checks it in an emulator.

mod gba;
mod mednafen;
mod picture;
mod program;
mod psx;
mod saturn;

use crate::elf;
use crate::project::{self, capture};
use crate::setup::Tool;
use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use picture::{Picture, Report};
use program::Program;
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Child;

pub const GBA: &Console = &gba::CONSOLE;
pub const PSX: &Console = &psx::CONSOLE;
pub const SATURN: &Console = &saturn::CONSOLE;
pub const CONSOLES: &[&Console] = &[GBA, PSX, SATURN];

/// How much of the character must be as this machine paints it. Edges differ.
const LEAST_LIKENESS: f64 = 0.8;

/// Is shown each of an emulator's frames in turn, and tells when it has seen enough.
type IsDone<'a> = &'a dyn Fn(&Picture) -> bool;

pub struct Console {
    pub name: &'static str,
    pub tools: &'static [Tool],
    /// The pixels that the program draws, across and down.
    screen: [u32; 2],
    /// Whether `run` holds the button down.
    can_press: bool,
    /// Builds the library for ACL alone, in a folder.
    library: fn(&Path) -> Result<PathBuf>,
    /// Links a program with that library.
    link: fn(&Program, &Path) -> Result<Image>,
    /// Runs an image's file, and gives its last frame.
    run: fn(&Path, IsDone) -> Result<Picture>,
}

struct Image {
    elf: PathBuf,
    /// What an emulator or a console loads.
    file: PathBuf,
}

/// An example that has passed.
pub struct Example {
    file: PathBuf,
    picture: PathBuf,
    checksum: u32,
    pub size: elf::Size,
    pub frame_cycles: u32,
}

/// An emulator, which stops when this is dropped.
struct Emulator(Child);

impl Drop for Emulator {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_parser = names())]
    console: &'static Console,
    /// Play this file, which must have a mesh, instead of the demo character
    #[arg(long, value_name = "FILE")]
    clip: Option<PathBuf>,
}

fn names() -> impl TypedValueParser<Value = &'static Console> {
    PossibleValuesParser::new(CONSOLES.iter().map(|console| console.name)).map(|name| {
        let named = CONSOLES.iter().find(|console| console.name == name);
        *named.expect("only these names are possible")
    })
}

pub fn run(options: &Options) -> Result<()> {
    let clip = options.clip.as_ref().map(std::path::absolute).transpose()?;
    let example = options.console.check(clip.as_deref())?;
    let size = example.size;
    println!("{}\n{}", example.file.display(), example.picture.display());
    println!(
        "{} bytes of code, {} of constants and {} of variables",
        size.code_bytes,
        size.flash_bytes - size.code_bytes,
        size.ram_bytes
    );
    println!(
        "{} cycles a frame in the emulator, to advance, sample and make matrices",
        example.frame_cycles
    );
    println!(
        "The picture and the matrices' checksum, {:08x}, match the host's.",
        example.checksum
    );
    Ok(())
}

impl Console {
    /// Builds the example with `clip` or the demo character, and holds it to this machine's results.
    pub fn check(&self, clip: Option<&Path>) -> Result<Example> {
        for tool in self.tools {
            tool.fetch()?;
        }
        let folder = project::root().join("target/console").join(self.name);
        embed(clip, &project::shell()?.create_dir(&folder)?)?;
        let library = (self.library)(&folder)?;
        let image = (self.link)(&Program::new(program::EXAMPLE, &folder), &library)?;
        let checked = (self.link)(&Program::new(program::CHECK, &folder), &library)?;
        let (expected, expected_picture) = program::run_here(self, &folder)?;
        ensure!(
            expected.status >= 0,
            "the example ends with the status {}",
            expected.status
        );

        // The report comes first, and then the character.
        let report = Cell::new(None);
        let frame = (self.run)(
            &checked.file,
            &|frame| match Report::read(frame, self.screen) {
                Some(shown) => {
                    report.set(Some(shown));
                    false
                }
                None => report.get().is_some(),
            },
        )?;
        let found = report.get().context("the program showed no results")?;
        let (screen, picture) = (
            picture::fit(&frame, self.screen),
            image.file.with_extension("png"),
        );
        screen.save(&picture)?;
        ensure!(
            Report { cycles: 0, ..found } == expected,
            "the emulator gives {found:?}, and this machine {expected:?}"
        );
        let likeness = picture::likeness(&screen, &expected_picture);
        ensure!(
            likeness >= LEAST_LIKENESS,
            "only {:.0}% of the character in {} is as this machine paints it",
            100.0 * likeness,
            picture.display()
        );
        Ok(Example {
            size: elf::Size::of(&image.elf)?,
            file: image.file,
            picture,
            checksum: found.checksum,
            frame_cycles: found.cycles,
        })
    }
}

/// Writes `hero.h`.
fn embed(clip: Option<&Path>, folder: &Path) -> Result<()> {
    let (sh, ossicle) = (project::shell()?, crate::suite::command_line()?);
    let demo = sh.create_temp_dir()?;
    let robot = demo.path().join("robot.glb");
    if clip.is_none() {
        capture(sh.cmd(&ossicle).args(["demo", "-o"]).arg(demo.path()))?;
    }
    let embed = sh.cmd(&ossicle).arg("embed").arg(clip.unwrap_or(&robot));
    let embed = embed.args(["--to", "acl", "--mesh", "--lang", "c", "-o"]);
    project::run_aside(embed.arg(folder.join("hero.h")))
}
