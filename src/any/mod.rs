//! Files of every enabled format, told apart by their bytes.
//!
//! Using this module links every format whose feature is on. A program that names one format's
//! module instead links only that one.
//!
//! ```
//! use ossicle::{Animation, Error, any};
//!
//! fn list(bytes: &[u8]) -> Result<(), Error> {
//!     for (index, clip) in any::File::parse(bytes)?.clips() {
//!         let clip = clip?;
//!         let timeline = clip.timeline()?;
//!         let (bones, frames) = (clip.bone_count(), timeline.frame_count);
//!         println!("{index}: {bones} bones, {frames} frames at {}", timeline.rate.to_fixed());
//!     }
//!     Ok(())
//! }
//! ```

mod clip;
mod cursor;
mod file;
mod format;
#[cfg(feature = "embedded-io")]
mod stream;

pub use clip::Clip;
pub use cursor::Cursor;
pub use file::File;
pub use format::Format;
#[cfg(feature = "embedded-io")]
pub use stream::Stream;
