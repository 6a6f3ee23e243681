//! Any bytes as an ALAMO clip or model.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| ossicle_fuzz::ala::check(file));
