//! Hobby servos that follow the joints of any pose, over embedded-hal's `SetDutyCycle`.
//!
//! A [`Channel`] describes one servo and the bone that it follows. A [`Servo`] drives it, and never
//! leaves its limits or jumps. `examples/arm.rs` is a whole program.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod channel;
mod joint;
mod servo;

pub use channel::Channel;
pub use joint::{Joint, NoSuchBone};
pub use servo::{PERIOD_MICROS, Pulse, Servo};
