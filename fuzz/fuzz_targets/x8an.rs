//! Any bytes as each of Shining Force III's files.

#![no_main]

use ossicle_fuzz::{playback::Playing, seeds, start, x8an};

libfuzzer_sys::fuzz_target!(init: start(seeds::x8an), |file: &[u8]| x8an::check(file, Playing::Brief));
