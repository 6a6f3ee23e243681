//! Work of known cost, and known faults, with which the harness is tested.

#![no_std]
#![no_main]

use core::hint::black_box;
use guest::{input, input_as, measure, output};

guest::entry!(main);

fn main() {
    let words = input_as::<u32>(1);
    match input(0) {
        b"sum" => {
            for count in [0, words.len() / 2, words.len()] {
                let words = &words[..count];
                output("sums", &[measure("sum", || sum(words))]);
            }
        }
        b"stack" => measure("stack", || {
            black_box(&mut [0u32; 250]);
        }),
        b"unaligned" => {
            let odd = black_box(input(1)[1..].as_ptr().cast::<u16>());
            // SAFETY: none. This is the fault that the emulator must catch.
            black_box(unsafe { odd.read_volatile() });
        }
        _ => panic!("no such task"),
    }
}

#[inline(never)]
fn sum(words: &[u32]) -> u32 {
    words.iter().map(|word| *black_box(word)).sum()
}
