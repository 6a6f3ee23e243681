//! From stored values to poses. Narrow and wide poses, with scratch or without, share all of it.
//!
//! The arithmetic is that of a core whose only product is 32 bits by 32 into 32. Values stay in
//! 32-bit words with some 28 good bits, and are rounded once, as they enter the pose.
//!
//! 1. [`playhead`] asks [`key`] for the two stored keys around a position, and their segments.
//! 2. [`still`] writes the default and constant sub-tracks.
//! 3. For each animated sub-track, [`reader`] folds the clip's range and the segment's into one
//!    [`track`], and unpacks the sub-track from each key. [`rotation`] rebuilds w.
//! 4. [`precision`] blends the two values, and rounds them into the pose.
//!
//! [`direct`] takes all four steps for every sample. [`cache`] keeps what steps 2 and 3 gave in
//! scratch, so that most samples take only step 4. [`plain`] reads V0 files, which hold floats.
//!
//! ACL's own decoder is [`decompression.transform.h`][source].
//!
//! [source]: https://github.com/nfrechette/acl/blob/v2.1.0/includes/acl/decompression/impl/decompression.transform.h

mod cache;
mod direct;
mod floats;
mod key;
mod number;
pub(super) mod plain;
mod playhead;
mod precision;
mod reader;
mod rotation;
mod still;
mod track;
mod vector;

pub(super) use cache::{Cache, Loaded};
pub(super) use floats::BadFloat;
pub(super) use key::Key;
pub(super) use playhead::Playhead;
pub(super) use precision::{Precision, Window};
pub(super) use still::Defaults;
