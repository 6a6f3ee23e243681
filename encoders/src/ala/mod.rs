//! Writes Petroglyph's ALAMO animations (`.ala`, formats 1 and 2) and models (`.alo`).
//!
//! | To | Call |
//! |---|---|
//! | Change stored values | [`Clip::decode`], then [`Clip::encode`] |
//! | Go from one format to the other | [`Clip::converted`] |
//! | Quantise motion for a model | [`fit`] |
//! | Change some channels and keep the rest | [`Clip::refit`] |
//! | Raise the frame rate | [`Clip::retimed`] |
//! | Write a model and its clips | [`author`] |

#[cfg(feature = "arbitrary")]
mod arbitrary;
mod author;
mod chunks;
mod clip;
mod encode;
mod fit;
mod material;
mod mesh;
mod pool;
mod quantize;
mod retime;
mod track;

pub use crate::error::ala::Fault;
pub use author::{author, author_clips};
pub use chunks::{Arrangement, Child};
pub use clip::{Bone, Clip};
pub use fit::fit;
pub use material::SWATCHES_PREFIX;
pub use ossicle::ala::{Channel, Version};
pub use pool::Pool;
pub use track::{Bits, Rotations, Vectors};
