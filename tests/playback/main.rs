//! The layer over the formats: arithmetic, the player, blending and kinematics.

mod animator;
mod any;
mod blending;
mod cast;
mod common;
mod formats;
mod kinematics;
mod player;
mod psx;
mod released;
mod rotations;
