//! Shining Force III: battle clips (`X8AN*.BIN`) and battle models (`X8PC*.BIN`).
//!
//! Both hold keys in the same form, so both give a [`Clip`]. A [`Model`] adds the skeleton, the
//! meshes and the [`Action`]s, each of which plays a range of the model's own clip, a clip of
//! the character's [`ClipFile`], or a [`PackedClip`].
//!
//! The files store no rate, and how the game interpolates is unknown: see [`Bone::sample`] for
//! the rule used here.
//!
//! ```
//! use ossicle::{Animation, Error, Sample, x8an};
//!
//! fn play_idle(x8pc: &[u8]) -> Result<(), Error> {
//!     let model = x8an::ModelFile::parse(x8pc)?.model(0)?;
//!     for frame in model.action_clip(0)?.cursor(&mut [0; 2048])?.frames::<40>()? {
//!         println!("{:?}", frame?.pose());
//!     }
//!     Ok(())
//! }
//! ```

mod action;
mod bone;
mod bone_state;
mod clip;
mod clip_file;
mod cursor;
pub(crate) mod indexed;
mod layout;
#[cfg(feature = "embedded-io")]
mod location;
#[cfg(feature = "defmt")]
mod logging;
mod mesh;
mod model;
mod model_file;
mod packed;
mod placement;
mod program;
mod span;
mod track;

pub use crate::error::x8an::Fault;
pub use action::{Action, Event};
pub use bone::Bone;
pub use clip::Clip;
pub use clip_file::{ClipFile, Group};
pub use cursor::Cursor;
#[cfg(feature = "embedded-io")]
pub(crate) use cursor::SCRATCH_WORDS_PER_BONE;
pub use layout::SECTOR_LEN;
#[cfg(feature = "embedded-io")]
pub use location::Location;
pub use mesh::{Attributes, Mesh, Polygon};
pub use model::Model;
pub use model_file::ModelFile;
pub use packed::PackedClip;
pub use placement::Placement;
pub use program::{Instruction, MAX_DEPTH};
pub use track::Key;

/// The rate of a clip until [`Clip::with_rate`] sets another. It is a guess.
pub const DEFAULT_RATE: crate::Rate = crate::Rate::per_second(30);

/// Whether `bytes` start like a [`ModelFile`] or a [`ClipFile`]. It reads no keys.
pub fn recognize(bytes: &[u8]) -> bool {
    ModelFile::recognize(bytes) || ClipFile::recognize(bytes)
}
