//! Any bytes as ACL tracks or a Civilization VII animation.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| ossicle_fuzz::acl::check(file));
