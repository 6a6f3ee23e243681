//! All that it takes to open any clip and play it, with scratch or without. Linked for its size.

#![no_std]
#![no_main]

use core::hint::black_box;
use ossicle::acl::Clip;
use ossicle::{Animation, Position, Sample};

guest::entry!(main);

fn main() {
    if let Ok(clip) = &Clip::parse(black_box(&[]))
        && let Ok(cursor) = &mut clip.cursor(black_box(&mut []))
    {
        black_box(&cursor.sample(black_box(Position::START), black_box(&mut [])));
    }
}
