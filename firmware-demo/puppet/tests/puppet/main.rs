//! The show, its pictures and its servos, with no hardware.

mod pictures;
mod show;
mod stage;
