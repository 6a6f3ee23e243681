//! Plays characters on a 128×64 display and on servos, on any [`Board`].
//!
//! Nothing here knows a chip: drawing needs an embedded-graphics `DrawTarget`, and a servo needs
//! an embedded-hal `SetDutyCycle`.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod angle;
mod board;
mod camera;
mod character;
mod figure;
mod joint_angle;
mod picture;
pub mod servo;
mod show;

pub use board::{Board, Event, Tally, Tick};
pub use character::{Character, Up};
pub use picture::Picture;
pub use show::{FADE_MICROS, Room, TURN_MICROS, perform};
