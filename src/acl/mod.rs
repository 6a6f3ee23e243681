//! Compressed tracks of the Animation Compression Library, and their Civilization VII container.

mod clip;
mod container;
mod cursor;
mod decode;
mod format;
mod header;
mod layout;
mod metadata;
mod segment;
#[cfg(feature = "embedded-io")]
mod stream;
mod tables;
mod timing;
mod tracks;
mod words;

pub use crate::error::acl::Fault;
pub use clip::{Clip, Rounding};
pub use container::{Body, Container, PlainFrames};
pub use cursor::Cursor;
pub use format::{Format, Kind, Storage};
pub use metadata::Metadata;
pub use segment::{Segment, Slot};
#[cfg(feature = "embedded-io")]
pub use stream::Stream;
pub use tracks::{Tracks, hash};

/// Whether `bytes` start like ACL data or a Civilization VII animation. Reads 12 bytes.
///
/// Kinds of ACL data that do not play are recognised too, so that parsing can refuse them by name.
pub fn recognize(bytes: &[u8]) -> bool {
    container::has_magic(bytes) || header::has_tag(bytes)
}
