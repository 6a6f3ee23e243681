//! Plays a clip of any format from storage that is not mapped.
//!
//! `cargo run --example streaming [FILE]`. With no file it plays the demo character.

use embedded_io::{ErrorType, Read, Seek, SeekFrom};
use ossicle::playback::{Mode, Player};
use ossicle::{Sample, Transform, ala, any};
use ossicle_encoders::{Axes, Tolerance, demo};
use std::{env, error::Error, fs, io};

const TICK_MICROS: u32 = 100_000;

fn main() -> Result<(), Box<dyn Error>> {
    match env::args_os().nth(1) {
        Some(path) => play(Card(fs::File::open(path)?)),
        None => {
            let files = ossicle_encoders::ala::author(
                &demo::scene(&Axes::ALA, 30.0),
                ala::Version::Two,
                Tolerance::default(),
            )?;
            play(Card(io::Cursor::new(&files.animations[0])))
        }
    }
}

fn play(mut card: impl Read<Error = io::Error> + Seek) -> Result<(), Box<dyn Error>> {
    // On a microcontroller the scratch and the pose are arrays.
    let mut scratch = vec![0; any::Stream::scratch_len(&mut card, 0, None)?];
    println!("the stream needs {} bytes", size_of_val(&scratch[..]));
    let stream = any::Stream::new(card, 0, None, &mut scratch)?;
    let mut pose = vec![Transform::IDENTITY; stream.bone_count()];

    let mut player = Player::new(stream, Mode::Once);
    while !player.is_finished() {
        player.advance(TICK_MICROS);
        player.sample(&mut pose)?;
        if let Some(bone) = pose.last() {
            let frame = player.position().to_fixed();
            println!(
                "frame {frame:.1}: the last bone is turned by {:.3?}",
                bone.rotation
            );
        }
    }
    Ok(())
}

/// Stands in for the driver of an SD card or of SPI flash.
struct Card<F>(F);

impl<F> ErrorType for Card<F> {
    type Error = io::Error;
}

impl<F: io::Read> Read for Card<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<F: io::Seek> Seek for Card<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to.into())
    }
}
