//! Final Fantasy VII battle animations: PC packs and PlayStation containers.
//!
//! A clip is a stream of differences between frames. It records neither its bone count nor a
//! length that can be trusted, so it is opened with a [`Skeleton`] and decoded from its start.
//!
//! | To get | Use |
//! |---|---|
//! | Clips of a PC `??da` or `.a00` file | [`Pack`] |
//! | Clips of a PlayStation file | [`lzs::unpack`], then [`Container`] |
//! | The stored integers | [`Clip::decoder`] or [`Clip::raw_frames`] |
//! | The console's own matrices | [`Skeleton::matrices`] |
//! | Poses | A [`Cursor`], for any time or as [`frames`](crate::Sample::frames) |
//! | Any of these from a card or SPI flash | `Location`, `Stream` and `lzs::Reader`, with `embedded-io` |
//!
//! ```
//! use ossicle::ff7::{Clip, Skeleton};
//!
//! let slot = [
//!     2, 0, 16, 0, 4, // two frames in 16 bytes, with angles in steps of 16
//!     0x00, 0x00, 0xFE, 0x2E, 0x00, 0x00, 0x00, 0x40, 0xFF, // the first frame
//!     0x01, 0x00, 0x80, 0x32, 0x45, 0xFF, 0x80, // what the second adds
//! ];
//! let mut decoder = Clip::parse(&slot, Skeleton::WEAPON)?.decoder();
//! let mut angles = [[0; 3]];
//! assert_eq!(decoder.next_frame(&mut angles)?, Some([0, -466, 0]));
//! assert_eq!(decoder.next_frame(&mut angles)?, Some([1, -466, 100]));
//! assert_eq!(angles, [[-16, 944, -2064]]);
//! assert_eq!(decoder.next_frame(&mut angles)?, None);
//! # Ok::<(), ossicle::Error>(())
//! ```

mod bits;
mod clip;
mod codes;
mod container;
mod cursor;
mod decoder;
mod header;
pub(crate) mod indexed;
mod kinematics;
pub mod lzs;
mod mesh;
mod pack;
mod playhead;
mod rotation;
mod skeleton;
mod slot;
#[cfg(feature = "embedded-io")]
mod stream;

pub use crate::error::ff7::Fault;
pub use clip::{Clip, Survey};
pub use container::{Container, Kind};
pub use cursor::Cursor;
pub use decoder::{Decoder, RawFrame, RawFrames};
pub use header::{Header, Key};
pub use mesh::{Blend, Corner, PcMesh, PsxMesh, Texel};
pub use pack::Pack;
pub use skeleton::{Node, Skeleton};
pub use slot::Slot;
#[cfg(feature = "embedded-io")]
pub use stream::{Location, Stream, StreamCursor};

/// Turns about X, Y and Z, 4,096 steps to a turn. They apply in the order Z, X, Y.
pub type Angles = [i16; 3];

/// The root's place in whole units. Y points down.
pub type Translation = [i16; 3];

/// The rate at which clips play unless told otherwise. No file stores one.
pub const DEFAULT_RATE: crate::Rate = crate::Rate::per_second(15);

/// Whether `bytes` have the shape of a PC pack or of an unpacked PlayStation container.
///
/// Neither has a signature, so try other formats first. It reads no frames.
pub fn recognize(bytes: &[u8]) -> bool {
    Pack::recognize(bytes) || Container::recognize(bytes)
}
