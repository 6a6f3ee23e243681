//! Final Fantasy VII battle animations.
//!
//! | To | Use |
//! |---|---|
//! | Record frames with no heap | [`Writer`] |
//! | Change stored values | `decode` and `encode` of `Clip`, `Pack` and `Container` |
//! | Quantise motion for a skeleton | `fit`, or `Clip::refit` to keep what was not edited |
//! | Raise the frame rate | `Clip::retimed` |
//! | Make a skeleton, meshes and clips from any rig | `author`, or `author_at` another rate |
//! | Tell which clips loop | `loops_by_scripts`, else `loops_by_slot_numbers` |
//! | Check that the game has room for a file | `check_room` |
//! | Carry stored values to the other platform | `Model` |
//! | Compress a PlayStation file | `lzs::pack` |

mod writer;

pub use crate::error::ff7::{Fault, Room};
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
mod room;
#[cfg(feature = "alloc")]
mod settings;
#[cfg(feature = "alloc")]
mod slot;

#[cfg(feature = "alloc")]
pub use {
    author::{Model, Platform, WEAPON_BONE, author, author_at},
    clip::{Choices, Clip, StatedFrameCount},
    container::Container,
    fit::fit,
    pack::Pack,
    room::check_room,
    settings::{loops_by_scripts, loops_by_slot_numbers, role_of_slot, weapon_hand},
    slot::{Content, Slot},
};
