//! Any bytes as an ALAMO clip or model.

#![no_main]

use ossicle_fuzz::{ala, playback::Playing, seeds, start};

libfuzzer_sys::fuzz_target!(init: start(seeds::ala), |file: &[u8]| ala::check(file, Playing::Brief));
