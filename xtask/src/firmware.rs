//! `cargo xtask firmware`: builds the demo's UF2, runs it in the emulator and checks what it did.

use crate::project::{self, THUMBV6M, capture};
use crate::{elf, setup};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use xshell::{Shell, cmd};

const FLASH_LIMIT_BYTES: u32 = 192 * 1024;
/// What `memory.x` keeps free.
const STACK_LIMIT_BYTES: u32 = 12 * 1024;

/// Selecting every package keeps the build script's many dependencies the same for all commands.
const WORKSPACE: [&str; 3] = [
    "--locked",
    "--workspace",
    "--manifest-path=firmware-demo/Cargo.toml",
];

/// Each format has its turn, and so has each clip.
const WHOLE_SHOW: Script = Script {
    end: 9_950,
    presses: &[2_400, 5_300, 8_300],
    display: Some(Display::St7789),
    fault: None,
};
const TWO_CLIPS: Script = Script {
    end: 4_500,
    presses: &[2_400],
    ..WHOLE_SHOW
};
/// The show starts after 0.3 s, and the second press comes during a fade.
const GLIMPSE: Script = Script {
    end: 1_200,
    presses: &[500, 750],
    ..WHOLE_SHOW
};

/// The draw benchmark runs Cloud and the fox. The last of these has no mesh.
const REAL_FILES: [&str; 3] = [
    "x8an/X8PC00A.BIN",
    "ala/rifleman_move.ala",
    "acl/fox_walk_names.acl",
];

#[derive(clap::Args)]
pub struct Options {
    /// Play this file, with the skeleton beside it, instead of the demo character
    #[arg(long, value_name = "FILE")]
    clip: Option<PathBuf>,
    /// The display to emulate. The UF2 is the same for both
    #[arg(long, value_enum, default_value = "st7789")]
    display: Display,
    /// The folder to leave the UF2 and the GIF in [default: target/firmware]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

/// What happens to the emulated board, in milliseconds from power-on.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Script {
    pub end: u32,
    pub presses: &'static [u32],
    pub display: Option<Display>,
    pub fault: Option<(Fault, u32)>,
}

#[derive(Clone, Copy, Debug, Serialize, clap::ValueEnum)]
pub enum Display {
    St7789,
    Ssd1306,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Fault {
    /// The SSD1306 is pulled off.
    Unplugged,
    /// Both I²C lines are held low.
    StuckBus,
    /// The core stops.
    Hang,
}

/// What the emulator counted in a run.
#[derive(Deserialize)]
pub struct Counts {
    pub costs: Vec<Cost>,
    /// The cycles at each address of RAM.
    pub profile: Vec<(u32, f64)>,
    stack_bytes: u32,
}

/// One frame, from its start to its last pixel.
#[derive(Deserialize)]
pub struct Cost {
    pub cycles: f64,
    /// Those in which the core did not wait for the bus.
    pub work_cycles: f64,
    pub bus_cycles: f64,
}

pub fn run(options: &Options) -> Result<()> {
    let folder = match &options.output {
        Some(folder) => std::path::absolute(folder)?,
        None => project::root().join("target/firmware"),
    };
    let firmware = Firmware::build(options.clip.as_deref(), &folder)?;
    let script = if options.clip.is_some() {
        TWO_CLIPS
    } else {
        WHOLE_SHOW
    };
    firmware.show(
        &Script {
            display: Some(options.display),
            ..script
        },
        Some(&firmware.gif),
    )?;
    println!("\nTo flash: {}", firmware.uf2.display());
    println!("To watch: {}", firmware.gif.display());
    Ok(())
}

/// The tests on the host, and the shipped UF2 with each display, with none, and with faults.
pub fn check() -> Result<()> {
    let sh = shell()?;
    cmd!(sh, "cargo test {WORKSPACE...} --tests").run()?;
    cmd!(sh, "cargo test {WORKSPACE...} --doc").run()?;
    cmd!(
        sh,
        "cargo build --quiet {WORKSPACE...} --profile test --example arm"
    )
    .run()?;
    let example = target_dir().join("debug/examples/arm");
    capture(cmd!(sh, "{example}"))?;

    let folder = TempDir::new()?;
    let firmware = Firmware::build(None, folder.path())?;
    let flash_bytes = elf::Size::of(&firmware.elf)?.flash_bytes;
    ensure!(
        flash_bytes <= FLASH_LIMIT_BYTES,
        "over {FLASH_LIMIT_BYTES} bytes of flash"
    );
    firmware.show(&WHOLE_SHOW, None)?;
    for (display, fault) in [
        (Some(Display::Ssd1306), None),
        (Some(Display::Ssd1306), Some((Fault::Unplugged, 800))),
        (Some(Display::Ssd1306), Some((Fault::StuckBus, 800))),
        (Some(Display::St7789), Some((Fault::StuckBus, 0))),
        (None, None),
    ] {
        println!("\nDisplay: {display:?}. Fault: {fault:?}");
        firmware.show(
            &Script {
                display,
                fault,
                ..GLIMPSE
            },
            display.and(Some(&firmware.gif)),
        )?;
    }
    let hang = Script {
        end: 3_000,
        fault: Some((Fault::Hang, 400)),
        ..GLIMPSE
    };
    firmware.stops(&firmware.uf2, &hang, "watchdog")?;

    // The first byte of boot2 follows a block's header.
    const UF2_HEADER_BYTES: usize = 32;
    let (damaged, mut bytes) = (folder.path().join("damaged.uf2"), fs::read(&firmware.uf2)?);
    bytes[UF2_HEADER_BYTES] ^= 1;
    fs::write(&damaged, bytes)?;
    firmware.stops(&damaged, &GLIMPSE, "checksum")
}

/// `--clip` on real files, and on one that a Pico has no room for.
pub fn check_real_files() -> Result<()> {
    let (corpus, folder) = (project::corpus()?, TempDir::new()?);
    for file in REAL_FILES {
        println!("\n{file}:");
        Firmware::build(Some(&corpus.join(file)), folder.path())?.show(&GLIMPSE, None)?;
    }
    let refusal =
        Firmware::build(Some(&corpus.join("acl/civ_v1_474x192.anim")), folder.path()).err();
    ensure!(
        refusal.is_some_and(|error| error.to_string().contains("to animate 474 bones")),
        "a character that is too large was not refused with its numbers"
    );
    Ok(())
}

/// The firmware's profiles share nothing with the other workspaces', so its long links need not
/// hold the lock on their folder.
fn target_dir() -> PathBuf {
    project::target_dir().join("pico")
}

pub fn shell() -> Result<Shell> {
    let sh = setup::cross_target(THUMBV6M)?;
    sh.set_var("CARGO_TARGET_DIR", target_dir());
    Ok(sh)
}

pub struct Firmware {
    sh: Shell,
    pub elf: PathBuf,
    uf2: PathBuf,
    gif: PathBuf,
}

impl Firmware {
    /// Builds the firmware, and the harness with the same characters.
    pub fn build(clip: Option<&Path>, folder: &Path) -> Result<Self> {
        let sh = shell()?;
        let (clip, name) = match clip {
            Some(clip) => (
                Some(std::path::absolute(clip)?),
                clip.file_stem().context("not a file")?,
            ),
            None => (None, "ossicle".as_ref()),
        };
        if let Some(clip) = clip {
            sh.set_var("OSSICLE_CLIP", clip);
        }
        let config = "--config=firmware-demo/.cargo/config.toml";
        capture(cmd!(
            sh,
            "cargo build --quiet {WORKSPACE...} {config} --bin firmware-demo"
        ))?;
        cmd!(
            sh,
            "cargo build --quiet {WORKSPACE...} --profile test --bin harness"
        )
        .quiet()
        .run()?;

        let folder = sh.create_dir(folder)?;
        let output = |extension: &str| folder.join([name, extension.as_ref()].join(".".as_ref()));
        let (uf2, gif) = (output("uf2"), output("gif"));
        let elf = target_dir().join(THUMBV6M).join("debug/firmware-demo");
        let elf2uf2 = setup::ELF2UF2.fetch()?;
        capture(cmd!(sh, "{elf2uf2} {elf} {uf2}"))?;
        Ok(Self { sh, elf, uf2, gif })
    }

    /// Plays `script`, and prints the log, the checks and the sizes.
    fn show(&self, script: &Script, gif: Option<&Path>) -> Result<()> {
        let (report, Counts { stack_bytes, .. }) = self.play(script, gif)?;
        let elf::Size {
            flash_bytes,
            ram_bytes,
            ..
        } = elf::Size::of(&self.elf)?;
        let code_bytes = elf::section(&self.elf, ".ram_code")?.len();
        println!(
            "{report}flash: {flash_bytes} bytes; RAM: {code_bytes} of code, {ram_bytes} of data and {stack_bytes} of stack"
        );
        ensure!(
            stack_bytes <= STACK_LIMIT_BYTES,
            "over {STACK_LIMIT_BYTES} bytes of stack"
        );
        Ok(())
    }

    /// Runs the UF2 and holds it to the host's run. Returns the log and what the checks found.
    pub fn play(&self, script: &Script, gif: Option<&Path>) -> Result<(String, Counts)> {
        let scratch = TempDir::new()?;
        let folder = scratch.path();
        let ran = self.emulate(&self.uf2, folder, script);
        let log = self.decode_log(folder)?;
        let harness = target_dir().join("debug/harness");
        let checked = ran.and_then(|()| capture(cmd!(self.sh, "{harness} {folder} {gif...}")));
        // After a panic, the log has the message.
        let report = log.clone() + &checked.inspect_err(|_| eprint!("{log}"))?;
        Ok((
            report,
            serde_json::from_slice(&fs::read(folder.join("recording.json"))?)?,
        ))
    }

    fn emulate(&self, uf2: &Path, folder: &Path, script: &Script) -> Result<()> {
        setup::EMULATOR.fetch()?;
        let script = serde_json::to_string(script)?;
        capture(cmd!(
            self.sh,
            "node xtask/emulator/pico.cjs {uf2} {folder} {script}"
        ))
        .map(drop)
    }

    /// Turns `log.bin` into `log.txt`, and returns all but the line of each frame.
    fn decode_log(&self, folder: &Path) -> Result<String> {
        let Ok(stream) = fs::read(folder.join("log.bin")) else {
            return Ok(String::new());
        };
        let (defmt_print, elf) = (setup::DEFMT_PRINT.fetch()?, &self.elf);
        let decode = cmd!(self.sh, "{defmt_print} -e {elf}").args(["--log-format", "{L} {s}"]);
        let log = capture(decode.env("NO_COLOR", "1").stdin(stream))?;
        fs::write(folder.join("log.txt"), &log)?;
        Ok(log
            .split_inclusive('\n')
            .filter(|line| !line.starts_with("DEBUG"))
            .collect())
    }

    /// Requires the emulator to end the run, and to name `cause`.
    fn stops(&self, uf2: &Path, script: &Script, cause: &str) -> Result<()> {
        let end = self.emulate(uf2, TempDir::new()?.path(), script).err();
        ensure!(
            end.is_some_and(|error| error.to_string().contains(cause)),
            "the {cause} did not end the run"
        );
        Ok(())
    }
}
