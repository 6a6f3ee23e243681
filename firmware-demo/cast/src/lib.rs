//! The characters that the firmware plays, as constants in flash.
//!
//! `build.rs` encodes the demo robot in four formats, or takes the file that `OSSICLE_CLIP` names,
//! and writes a module for each as `ossicle embed` does.

#![no_std]

include!(concat!(env!("OUT_DIR"), "/cast.rs"));

/// Memory in which every one of the [`CHARACTERS`] can play.
pub type Room = puppet::Room<MOST_BONES, MOST_SCRATCH_WORDS>;
