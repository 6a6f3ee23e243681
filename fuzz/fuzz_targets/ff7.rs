//! Any bytes as each of Final Fantasy VII's files.

#![no_main]

use ossicle_fuzz::{ff7, playback::Playing, seeds, start};

libfuzzer_sys::fuzz_target!(init: start(seeds::ff7), |file: &[u8]| ff7::check(file, Playing::Brief));
