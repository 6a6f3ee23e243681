//! Any bytes as ACL tracks or a Civilization VII animation.

#![no_main]

use ossicle_fuzz::{acl, playback::Playing, seeds, start};

libfuzzer_sys::fuzz_target!(init: start(seeds::acl), |file: &[u8]| acl::check(file, Playing::Brief));
