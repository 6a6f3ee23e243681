//! Plays game skeletal animations straight from their original bytes, with no heap and no FPU.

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

mod bytes;
mod error;
mod frames;
mod pose;
mod sample;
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
#[cfg(feature = "ff7")]
pub mod ff7;
pub mod math;
pub mod playback;
#[cfg(feature = "x8an")]
pub mod x8an;

pub use error::Error;
pub use fixed;
pub use frames::{Frame, Frames};
pub use pose::{Saturation, Transform, Visibility, WideTransform};
pub use sample::{Animation, Sample};
pub use skeleton::{Joint, Skeleton, SkeletonBuffer};
#[cfg(feature = "embedded-io")]
pub use stream::StreamError;
pub use time::{Position, Rate, Seam, Timeline};
