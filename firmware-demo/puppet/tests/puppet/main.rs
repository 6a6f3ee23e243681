//! The show, its drawing and its servos, with no hardware.

mod drawing;
mod servo;
mod show;
mod stage;
