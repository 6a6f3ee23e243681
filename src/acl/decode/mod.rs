//! From stored values to poses. Narrow and wide poses, with scratch or without, share all of it.
//!
//! The arithmetic is that of a core whose only product is 32 bits by 32 into 32. Values stay in
//! 32-bit words with some 28 good bits, and are rounded once, as they enter the pose.

mod cache;
mod direct;
mod floats;
mod key;
mod number;
mod plain;
mod playhead;
mod precision;
mod reader;
mod rotation;
mod still;
mod track;
mod vector;

pub(super) use cache::Cache;
pub(super) use floats::BadFloat;
pub(super) use playhead::Playhead;
pub(super) use precision::{Precision, Window};
pub(super) use still::Defaults;
