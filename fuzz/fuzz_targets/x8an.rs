//! Any bytes as each of Shining Force III's files.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| ossicle_fuzz::x8an::check(file));
