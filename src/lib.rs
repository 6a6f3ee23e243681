//! Plays game skeletal animations straight from their original bytes, with no heap and no FPU.
//!
//! An [`Animator`] plays a character that `ossicle embed` has made into constants, from its clock
//! to its skinned vertices. A file also plays as it is:
//!
//! ```
//! use ossicle::playback::{Mode, Player};
//! use ossicle::{Animation, Error, Skeleton, Transform, any};
//!
//! fn play(bytes: &[u8], bones: Skeleton, mut draw: impl FnMut(&[Transform])) -> Result<(), Error> {
//!     let clip = any::File::parse(bytes)?.clip(0)?.bind(bones)?;
//!     let (mut pose, mut scratch) = ([Transform::IDENTITY; 32], [0; 1024]);
//!     let mut player = Player::new(clip.cursor(&mut scratch)?, Mode::Loop);
//!     loop {
//!         player.advance(16_667); // microseconds
//!         player.sample(&mut pose)?;
//!         draw(&pose[..clip.bone_count()]);
//!     }
//! }
//! ```
//!
//! A clip is an [`Animation`]: a small, immutable view of the file. A cursor over it can
//! [`Sample`] a pose of [`Transform`]s at any [`Position`], into memory that the caller owns.
//! [`playback`] adds a clock, blending and matrices. Each format's own module also gives the stored
//! integers exactly, and [`math`] has the consoles' arithmetic bit for bit.
//!
//! Nothing allocates, uses floating point or panics, whatever the input. A bad file gives an
//! [`Error`] with the cause and the byte offset.
//!
//! | Feature | Adds |
//! |---|---|
//! | `ff7` (default) | Final Fantasy VII battle animations, PC and PlayStation |
//! | `x8an` (default) | Shining Force III x8an clips and x8pc models |
//! | `ala` (default) | Petroglyph ALA 1 and 2, and `.alo` models |
//! | `acl` (default) | ACL 2 compressed tracks, and Civilization VII's V0 and AC11AC11 |
//! | `embedded-io` | Playing from storage that is not mapped, such as an SD card |
//! | `defmt` | `defmt::Format` for the public types |
//! | `wide-multiplier` | Speed, where one instruction multiplies 32 bits by 32 into 64. Results are the same |
//! | `critical-section` | Building for a processor with no atomics, such as the Game Boy Advance's |

#![no_std]
#![deny(
    clippy::expect_used,
    clippy::float_arithmetic,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unreachable,
    clippy::unwrap_used
)]
#![cfg_attr(
    not(all(feature = "ff7", feature = "x8an", feature = "ala", feature = "acl")),
    allow(
        dead_code,
        reason = "the shared readers and arithmetic serve all four formats"
    )
)]

#[cfg(feature = "defmt")]
#[macro_use]
mod logging;

#[cfg(any(feature = "ff7", feature = "x8an", feature = "ala", feature = "acl"))]
mod animator;
mod bytes;
mod error;
mod frames;
mod index;
mod pose;
mod sample;
mod scratch;
mod skeleton;
#[cfg(feature = "embedded-io")]
mod stream;
mod time;

#[cfg(feature = "acl")]
pub mod acl;
#[cfg(feature = "ala")]
pub mod ala;
#[cfg(any(feature = "ff7", feature = "x8an", feature = "ala", feature = "acl"))]
pub mod any;
#[cfg(any(feature = "ff7", feature = "x8an", feature = "ala", feature = "acl"))]
pub mod embedded;
#[cfg(feature = "ff7")]
pub mod ff7;
pub mod math;
pub mod playback;
#[cfg(feature = "x8an")]
pub mod x8an;

#[cfg(any(feature = "ff7", feature = "x8an", feature = "ala", feature = "acl"))]
pub use animator::{Animator, AnimatorIn, Arrays, Fade, Memory, Travel};
pub use error::Error;
pub use fixed;
pub use frames::{Frame, Frames};
#[cfg(feature = "defmt")]
pub use logging::Decimal;
pub use math::{Angle, Axis};
pub use pose::{Saturation, Transform, Visibility, WideTransform};
pub use sample::{Animation, Sample};
pub use skeleton::{Joint, Skeleton, SkeletonBuffer};
#[cfg(feature = "embedded-io")]
pub use stream::StreamError;
pub use time::{Position, Rate, Seam, Timeline};
