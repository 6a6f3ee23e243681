//! `harness FOLDER OUT.gif`, as `cargo xtask firmware` runs it.
//!
//! FOLDER holds what the emulator saw of the firmware. This plays the same show on the host, at
//! the times that the firmware logged, and fails unless both did the same.

mod checks;
mod recording;
mod replay;
mod screen;

use anyhow::{Result, bail};
use recording::Recording;
use replay::Replay;
use std::env;
use std::path::PathBuf;

fn main() -> Result<()> {
    let [folder, gif] = &env::args_os()
        .skip(1)
        .map(PathBuf::from)
        .collect::<Vec<_>>()[..]
    else {
        bail!("usage: harness FOLDER OUT.gif");
    };
    let recording = Recording::read(folder)?;
    let micros = recording.frames.iter().map(|frame| frame.tick.micros);
    screen::write_gif(gif, recording.screens.iter().zip(micros.skip(1)))?;

    let replay = Replay::of(&recording.frames);
    for check in checks::ALL {
        println!("ok: {}", check(&recording, &replay)?);
    }
    Ok(())
}
