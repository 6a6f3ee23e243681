//! `cargo xtask firmware`: builds the demo's UF2, runs it in the emulator and checks what it did.

use crate::project::{self, THUMBV6M, capture};
use crate::{elf, setup};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use xshell::{Shell, cmd};

const FLASH_LIMIT_BYTES: u32 = 128 * 1024;
const RAM_LIMIT_BYTES: u32 = 16 * 1024;

/// Selecting every package keeps the build script's many dependencies the same for all commands.
const WORKSPACE: [&str; 3] = [
    "--locked",
    "--workspace",
    "--manifest-path=firmware-demo/Cargo.toml",
];

/// Each format has its turn. Each gets another clip, and the last press comes during a fade.
const WHOLE_SHOW: Script = Script {
    end: 15_000,
    presses: &[2_500, 6_000, 9_000, 12_000, 12_250],
    unplug_display: None,
};
const ONE_TURN: Script = Script {
    end: 4_200,
    presses: &[2_000],
    unplug_display: None,
};

const REAL_FILES: [&str; 4] = [
    "ff7/models/CLOUD.LZS",
    "x8an/X8PC00A.BIN",
    "ala/rifleman_move.ala",
    "acl/fox_walk_names.acl",
];

#[derive(clap::Args)]
pub struct Options {
    /// Play this file, with the skeleton beside it, instead of the demo character
    #[arg(long, value_name = "FILE")]
    clip: Option<PathBuf>,
    /// The folder to leave the UF2 and the GIF in [default: target/firmware]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

/// What happens to the emulated board, in milliseconds from power-on.
#[derive(Serialize)]
struct Script {
    end: u32,
    presses: &'static [u32],
    unplug_display: Option<u32>,
}

pub fn run(options: &Options) -> Result<()> {
    let folder = match &options.output {
        Some(folder) => std::path::absolute(folder)?,
        None => project::root().join("target/firmware"),
    };
    let firmware = Firmware::build(options.clip.as_deref(), &folder)?;
    firmware.play(if options.clip.is_some() {
        &ONE_TURN
    } else {
        &WHOLE_SHOW
    })?;
    println!("\nTo flash: {}", firmware.uf2.display());
    println!("To watch: {}", firmware.gif.display());
    Ok(())
}

/// The drawing and servo tests, and the shipped UF2 with and without its display.
pub fn check() -> Result<()> {
    let sh = shell()?;
    cmd!(sh, "cargo test {WORKSPACE...} --tests").run()?;

    let folder = TempDir::new()?;
    let firmware = Firmware::build(None, folder.path())?;
    let used = firmware.play(&WHOLE_SHOW)?;
    ensure!(
        used.flash_bytes <= FLASH_LIMIT_BYTES,
        "over {FLASH_LIMIT_BYTES} bytes of flash"
    );
    ensure!(
        used.ram_bytes <= RAM_LIMIT_BYTES,
        "over {RAM_LIMIT_BYTES} bytes of RAM"
    );
    for millis in [0, 500] {
        println!("\nWith the display unplugged at {millis} ms:");
        firmware.play(&Script {
            unplug_display: Some(millis),
            ..ONE_TURN
        })?;
    }
    firmware.does_not_boot_when_damaged()
}

/// `--clip` on a real file of each format.
pub fn check_real_files() -> Result<()> {
    let (corpus, folder) = (project::corpus()?, TempDir::new()?);
    for file in REAL_FILES {
        println!("\n{file}:");
        Firmware::build(Some(&corpus.join(file)), folder.path())?.play(&ONE_TURN)?;
    }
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

struct Firmware {
    sh: Shell,
    elf: PathBuf,
    uf2: PathBuf,
    gif: PathBuf,
}

impl Firmware {
    /// Builds the firmware, and the harness with the same characters.
    fn build(clip: Option<&Path>, folder: &Path) -> Result<Self> {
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
        cmd!(
            sh,
            "cargo build --quiet {WORKSPACE...} {config} --bin firmware-demo"
        )
        .quiet()
        .run()?;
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

    /// Runs the UF2, prints its log, holds it to the host's run and writes the GIF. Returns the
    /// memory used, with the stack.
    fn play(&self, script: &Script) -> Result<elf::Size> {
        let Self { sh, gif, .. } = self;
        let scratch = TempDir::new()?;
        let folder = scratch.path();
        // After a panic, the log has the message.
        let ran = self.emulate(&self.uf2, folder, script);
        self.decode_log(folder)?;
        ran?;

        let harness = target_dir().join("debug/harness");
        cmd!(sh, "{harness} {folder} {gif}").quiet().run()?;

        #[derive(Deserialize)]
        struct Recording {
            stack_bytes: u32,
        }
        let Recording { stack_bytes } =
            serde_json::from_str(&sh.read_file(folder.join("recording.json"))?)?;
        let mut used = elf::Size::of(&self.elf)?;
        used.ram_bytes += stack_bytes;
        println!(
            "flash: {} bytes; RAM: {} bytes, of which {stack_bytes} are stack",
            used.flash_bytes, used.ram_bytes
        );
        Ok(used)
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

    /// Turns `log.bin` into `log.txt`, and prints all but the line of each frame.
    fn decode_log(&self, folder: &Path) -> Result<()> {
        let Ok(stream) = fs::read(folder.join("log.bin")) else {
            return Ok(());
        };
        let (defmt_print, elf) = (setup::DEFMT_PRINT.fetch()?, &self.elf);
        let decode = cmd!(self.sh, "{defmt_print} -e {elf}").args(["--log-format", "{L} {s}"]);
        let log = capture(decode.env("NO_COLOR", "1").stdin(stream))?;
        for line in log.lines().filter(|line| !line.starts_with("DEBUG")) {
            println!("{line}");
        }
        Ok(fs::write(folder.join("log.txt"), log)?)
    }

    /// Shows that the emulator does check boot2, whose first byte follows a block's header.
    fn does_not_boot_when_damaged(&self) -> Result<()> {
        const UF2_HEADER_BYTES: usize = 32;
        let folder = TempDir::new()?;
        let damaged = folder.path().join("damaged.uf2");
        let mut bytes = fs::read(&self.uf2)?;
        bytes[UF2_HEADER_BYTES] ^= 1;
        fs::write(&damaged, bytes)?;
        let refusal = self.emulate(&damaged, folder.path(), &ONE_TURN).err();
        ensure!(
            refusal.is_some_and(|error| error.to_string().contains("checksum")),
            "a damaged boot2 was not refused"
        );
        Ok(())
    }
}
