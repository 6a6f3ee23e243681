//! Floating point, which must be found among the symbols.

#![no_std]
#![no_main]

fn third(value: u32) -> u32 {
    (value as f32 / 3.0) as u32
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    no_panic::functions![third];
}
