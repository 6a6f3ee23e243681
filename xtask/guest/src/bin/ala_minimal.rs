//! The least that plays an ALA clip, for its size in flash.

#![no_std]
#![no_main]

use core::hint::black_box;
use ossicle::{Animation, Error, Position, Sample, Transform, ala};

guest::entry!(main);

fn main() {
    let _ = black_box(play());
}

fn play() -> Result<(), Error> {
    let (mut scratch, mut pose) = ([0; 1024], [Transform::IDENTITY; 64]);
    let mut cursor = ala::Clip::parse(guest::input(0))?.cursor(black_box(&mut scratch[..]))?;
    black_box(cursor.sample(black_box(Position::START), black_box(&mut pose[..]))?);
    Ok(())
}
