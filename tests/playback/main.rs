//! The layer over the formats: arithmetic, the player, blending and kinematics.

mod blending;
mod common;
mod kinematics;
mod player;
mod psx;
