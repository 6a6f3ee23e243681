//! The characters that the firmware plays, as constants in flash, and the servos that follow them.
//!
//! The build script encodes the demo robot in four formats, or takes the file that `OSSICLE_CLIP`
//! names, and writes a module for each as `ossicle embed --mesh` does.

#![no_std]

use ossicle::Axis;
use servos::{Channel, Servo};

include!(concat!(env!("OUT_DIR"), "/cast.rs"));

/// In the order of the board's outputs. An impossible channel fails to build.
#[rustfmt::skip]
pub const SERVOS: [Servo; 4] = [
    Servo::new(Channel { bone: "left_arm", axis: Axis::X, range: -80..=80, ..Channel::USUAL }),
    Servo::new(Channel { bone: "right_arm", axis: Axis::Z, middle: -60, range: -60..=60, is_reversed: true, ..Channel::USUAL }),
    Servo::new(Channel { bone: "left_shin", axis: Axis::X, middle: 30, range: -60..=60, ..Channel::USUAL }),
    Servo::new(Channel { bone: "chest", axis: Axis::Y, range: -30..=30, degrees_per_second: 120, ..Channel::USUAL }),
];
