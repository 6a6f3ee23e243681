//! An index that may be out of bounds, which must fail to link.

#![no_std]
#![no_main]

fn fifth(bytes: &[u8]) -> u8 {
    bytes[4]
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    no_panic::functions![fifth];
}
