//! Integer arithmetic: rotations and transforms, and each console's own routines bit for bit.

pub(crate) mod affine;
mod angle;
pub(crate) mod float;
pub mod psx;
pub mod quaternion;
pub(crate) mod root;
pub(crate) mod scalar;
pub mod sgl;
pub(crate) mod sine;
mod transform;
pub(crate) mod vector;

pub use angle::{Angle, Axis};
