//! The part of `acl_minimal` that samples, without what opens and checks a clip.

#![no_std]
#![no_main]

use core::hint::black_box;
use ossicle::acl::Cursor;
use ossicle::{Position, Sample};

guest::entry!(main);

fn main() {
    if let Some(cursor) = black_box(None::<&mut Cursor<'_, '_>>) {
        black_box(&cursor.sample(black_box(Position::START), black_box(&mut [])));
    }
}
