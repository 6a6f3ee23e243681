//! The least that a program needs to open an FF7 pack and decode a clip, for its size.

#![no_std]
#![no_main]

use core::hint::black_box;
use guest::input;
use ossicle::Error;
use ossicle::ff7::{Pack, Skeleton};

guest::entry!(main);

fn main() {
    let _ = black_box(decode());
}

fn decode() -> Result<(), Error> {
    let pack = Pack::parse(input(1), Skeleton::parse(input(0))?)?;
    let mut decoder = pack.clip(black_box(0))?.decoder();
    let mut angles = [[0; 3]; 64];
    while let Some(translation) = decoder.next_frame(&mut angles)? {
        black_box((&translation, &angles));
    }
    Ok(())
}
