//! Compressed tracks of the Animation Compression Library, and their Civilization VII container.
//!
//! [`Clip`] plays any of them. [`Tracks`] and [`Container`] give the values as they are stored.
//!
//! ```
//! use ossicle::{Animation, Error, Position, Sample, Transform, acl};
//!
//! fn halfway_to_frame_one(file: &[u8], pose: &mut [Transform]) -> Result<(), Error> {
//!     let mut scratch = [0; 1024];
//!     let mut cursor = acl::Clip::parse(file)?.cursor(&mut scratch)?;
//!     cursor.sample(Position::new(0, 1 << 31), pose)?;
//!     Ok(())
//! }
//! ```

mod clip;
mod container;
mod cursor;
mod decode;
mod format;
mod header;
pub(crate) mod indexed;
mod layout;
#[cfg(feature = "defmt")]
mod logging;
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
