//! The layer over the formats: arithmetic, the player, blending and kinematics.

mod psx;
