//! Final Fantasy VII battle animations.
//!
//! | To | Use |
//! |---|---|
//! | Record frames with no heap | [`Writer`] |
//! | Change stored values | `decode` and `encode` of `Clip`, `Pack` and `Container` |
//! | Quantise motion for a skeleton | `fit`, or `Clip::refit` to keep what was not edited |
//! | Raise the frame rate | `Clip::retimed` |
//! | Make a skeleton, meshes and clips from any rig | `author` |
//! | Carry stored values to the other platform | `Model` |
//! | Compress a PlayStation file | `lzs::pack` |

mod writer;

pub use crate::error::ff7::Fault;
pub use ossicle::ff7::{Angles, Key, Translation};
pub use writer::Writer;

#[cfg(feature = "alloc")]
mod angles;
#[cfg(feature = "arbitrary")]
mod arbitrary;
#[cfg(feature = "alloc")]
mod author;
#[cfg(feature = "alloc")]
mod clip;
#[cfg(feature = "alloc")]
mod container;
#[cfg(feature = "alloc")]
mod fit;
#[cfg(feature = "alloc")]
pub mod lzs;
#[cfg(feature = "alloc")]
mod pack;
#[cfg(feature = "alloc")]
mod retime;
#[cfg(feature = "alloc")]
mod slot;

#[cfg(feature = "alloc")]
pub use {
    author::{Model, Platform, WEAPON_BONE, author},
    clip::{Choices, Clip, StatedFrameCount},
    container::Container,
    fit::fit,
    pack::Pack,
    slot::{Content, Slot},
};
