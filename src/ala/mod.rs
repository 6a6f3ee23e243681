//! Petroglyph's ALAMO animations (`.ala`, formats 1 and 2) and models (`.alo`).
//!
//! A [`Clip`] plays by itself, with its bones in the order of the file. [Bound](Clip::bind) to the
//! skeleton of its [`Model`], it gives poses of the whole model. `docs/formats/ala.md` describes
//! the bytes.
//!
//! ```
//! use ossicle::{Animation, Position, Sample, SkeletonBuffer, Transform, ala};
//!
//! fn halfway_to_frame_one(alo: &[u8], ala: &[u8]) -> Result<[Transform; 64], ossicle::Error> {
//!     let mut bones = SkeletonBuffer::<64>::new();
//!     let skeleton = bones.fill(ala::Model::parse(alo)?.joints())?;
//!     let clip = ala::Clip::parse(ala)?.bind(skeleton)?;
//!
//!     let mut scratch = [0; 1024];
//!     let mut pose = [Transform::IDENTITY; 64];
//!     clip.cursor(&mut scratch)?.sample(Position::new(0, 1 << 31), &mut pose)?;
//!     Ok(pose)
//! }
//! ```

mod binding;
mod bone;
mod chunk;
mod clip;
pub mod id;
pub(crate) mod indexed;
mod layout;
#[cfg(feature = "defmt")]
mod logging;
mod model;
mod plan;
mod range;
mod sampler;
mod storage;
#[cfg(feature = "embedded-io")]
mod stream;
mod track;

pub use crate::error::ala::Fault;
pub use bone::{Bits, Bone, Keys};
pub use chunk::Chunk;
pub use clip::{Bound, Clip, Cursor, recognize};
pub use layout::{Channel, Version};
pub use model::{Connection, Mesh, Model, ModelBone, SubMesh, Vertex};
pub use range::Range;
#[cfg(feature = "embedded-io")]
pub use stream::Stream;
