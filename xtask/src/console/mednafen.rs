//! Mednafen, with no window. It gives out frames only as a film, which is read while it grows.

use super::{Emulator, IsDone, Picture};
use crate::setup;
use anyhow::{Result, bail};
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

/// An input that is always down: the mouse, which stays at the left edge.
pub const HELD: &str = "mouse 0x0 cursor_x-";

/// A program that needs more has hung. Counting frames keeps a busy machine from failing the check.
const MOST_FRAMES: usize = 1200;

/// Runs `file` with these names and values of `settings`, until `is_done` takes a frame.
pub fn run(settings: &[(&str, &str)], file: &Path, is_done: IsDone) -> Result<Picture> {
    let home = tempfile::tempdir()?;
    let (film_path, log_path) = (home.path().join("film.mov"), home.path().join("log"));
    let log = File::create(&log_path)?;
    let mut command = Command::new(setup::MEDNAFEN.fetch()?);
    command
        .env("MEDNAFEN_HOME", home.path())
        .env("SDL_VIDEODRIVER", "dummy")
        .args(["-sound", "0", "-video.driver", "softfb"])
        .args(["-qtrecord.vcodec", "png", "-qtrecord"])
        .arg(&film_path)
        .stdout(log.try_clone()?)
        .stderr(log);
    for (name, value) in settings {
        command.arg(format!("-{name}")).arg(value);
    }
    let mut emulator = Emulator(command.arg(file).spawn()?);
    let mut wait = || {
        thread::sleep(Duration::from_millis(50));
        match emulator.0.try_wait()? {
            Some(_) => bail!("Mednafen stopped:\n{}", fs::read_to_string(&log_path)?),
            None => Ok(()),
        }
    };
    while !film_path.exists() {
        wait()?;
    }

    let (mut film, mut unread, mut frames) = (File::open(&film_path)?, Vec::new(), 0);
    let mut previous = Vec::new();
    while frames < MOST_FRAMES {
        if let Some(png) = take_png(&mut unread) {
            frames += 1;
            if png != previous {
                let frame = image::load_from_memory(&png)?.into_rgb8();
                if is_done(&frame) {
                    return Ok(frame);
                }
                previous = png;
            }
        } else if film.by_ref().take(1 << 16).read_to_end(&mut unread)? == 0 {
            wait()?;
        }
    }
    bail!("the program did not finish in {MOST_FRAMES} frames")
}

/// Removes the first whole PNG file from `bytes`, and all before it.
fn take_png(bytes: &mut Vec<u8>) -> Option<Vec<u8>> {
    const END: &[u8] = b"IEND\xAE\x42\x60\x82";
    let find = |mark: &[u8]| bytes.windows(mark.len()).position(|part| part == mark);
    let (start, end) = (find(b"\x89PNG\r\n\x1A\n")?, find(END)? + END.len());
    Some(bytes.drain(..end).skip(start).collect())
}
