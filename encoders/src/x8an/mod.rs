//! Writes Shining Force III's clips (x8an) and models (x8pc).
//!
//! | To | Use |
//! |---|---|
//! | Write stored values exactly | [`ClipFile::encode`], [`ModelFile::encode`] |
//! | Turn dense poses into few keys | [`fit`] |
//! | Change some channels, and keep the rest | [`Clip::refit`], [`AnimationChunk::refit`] |
//! | Change the rate | [`Clip::retimed`], [`AnimationChunk::retimed`] |
//! | Put changes into a file, and keep its other bytes | [`ClipFile::splice`], [`ModelFile::splice`] |
//! | Make whole files from a character | [`author`], or [`author_at`] another rate |
//!
//! ```
//! use ossicle::math::sgl::Fixed;
//! use ossicle_encoders::x8an::{Bone, Clip, Key};
//!
//! let key = |frame, x| Key { frame, value: [Fixed::from_num(x), Fixed::ZERO, Fixed::ZERO] };
//! let slide = Bone { translation: vec![key(1, 0), key(31, 12)], ..Bone::default() };
//! let bytes = Clip { bones: vec![slide] }.encode()?;
//! assert_eq!(ossicle::x8an::Clip::parse(&bytes)?.frame_count(), 31);
//! # Ok::<(), ossicle_encoders::Error>(())
//! ```

mod action_kind;
mod animation_chunk;
#[cfg(feature = "arbitrary")]
mod arbitrary;
mod author;
mod channel;
mod clip;
mod clip_file;
mod fit;
mod mesh_chunk;
mod mirror;
mod model_file;
mod packed;
mod reduce;
mod retime;
mod rigid_meshes;
mod timeline;
mod writer;

pub use crate::error::x8an::Fault;
pub use animation_chunk::{Action, AnimationChunk};
pub use author::{Layout, author, author_at};
pub use clip::{Bone, Clip};
pub use clip_file::ClipFile;
pub use fit::fit;
pub use mesh_chunk::{Mesh, MeshChunk};
pub use model_file::{Model, ModelFile};
pub use ossicle::x8an::{Attributes, Event, Instruction, Key, Placement, Polygon};
