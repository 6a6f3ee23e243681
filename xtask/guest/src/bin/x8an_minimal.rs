//! The least that plays an x8an clip, for its size in flash.

#![no_std]
#![no_main]

use core::hint::black_box;
use ossicle::x8an::ClipFile;
use ossicle::{Animation, Error, Position, Sample, Saturation, Transform};

guest::entry!(main);

fn main() {
    let _ = black_box(play(guest::input(0)));
}

fn play(bytes: &[u8]) -> Result<Saturation, Error> {
    let clip = ClipFile::parse(bytes)?.clip(black_box(0))?;
    let (mut scratch, mut pose) = ([0; 1024], [Transform::IDENTITY; 32]);
    let mut cursor = clip.cursor(black_box(&mut scratch[..]))?;
    cursor.sample(black_box(Position::START), black_box(&mut pose[..]))
}
