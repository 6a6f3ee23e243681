//! Any bytes as each of Final Fantasy VII's files.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| ossicle_fuzz::ff7::check(file));
