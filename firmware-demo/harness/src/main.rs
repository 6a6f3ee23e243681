//! `harness FOLDER [OUT.gif]`, as `cargo xtask firmware` runs it.
//!
//! FOLDER holds what the emulator saw of the firmware. This plays the same show on the host, at
//! the times that the firmware logged, and fails unless both did the same.

mod checks;
mod recording;
mod replay;
mod screen;

use anyhow::{Context, Result};
use recording::Recording;
use replay::Replay;
use std::env;
use std::path::PathBuf;

fn main() -> Result<()> {
    let mut paths = env::args_os().skip(1).map(PathBuf::from);
    let recording = Recording::read(&paths.next().context("usage: harness FOLDER [OUT.gif]")?)?;
    if let Some(gif) = paths.next() {
        let micros = recording.ticks.iter().map(|tick| tick.micros);
        screen::write_gif(&gif, recording.screens.iter().zip(micros.skip(1)))?;
    }
    let replay = Replay::of(&recording)?;
    for check in checks::ALL {
        println!("ok: {}", check(&recording, &replay)?);
    }
    Ok(())
}
