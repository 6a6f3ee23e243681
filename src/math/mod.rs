//! Integer arithmetic: each console's own, bit for bit, and what the formats share.

pub(crate) mod float;
pub mod psx;
pub(crate) mod quaternion;
pub(crate) mod root;
pub(crate) mod scalar;
pub mod sgl;
pub(crate) mod sine;
pub(crate) mod vector;
