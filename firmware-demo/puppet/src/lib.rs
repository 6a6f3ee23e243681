//! Plays characters on a display and on servos, on any [`Board`]. Nothing here knows a chip.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod board;
mod character;
pub mod picture;
mod show;

pub use board::{Board, Event, Tick};
pub use character::{Character, memory_words};
pub use picture::Picture;
pub use show::{FADE_MICROS, TURN_MICROS, perform};
