//! ACL compressed tracks and the Civilization VII container: an exact writer and a compressor.
//!
//! | To | Call |
//! |---|---|
//! | Change stored values | [`Clip::decode`], then [`Clip::encode`] |
//! | Compress motion | [`fit`] |
//! | Change some channels and keep the rest | [`Clip::refit`] |
//! | Raise the frame rate | [`Clip::retimed`] |
//! | Write a file for each motion of a character | [`author`] |
//! | Read a file's bind pose | [`bind_pose`] |
//! | Play a file as ACL's own decoder does | [`play_in_floats`] |

#[cfg(feature = "arbitrary")]
mod arbitrary;
mod author;
mod bind_pose;
mod buffer;
mod clip;
mod compress;
mod container;
mod decode;
mod edit;
mod encode;
mod flags;
mod floats;
mod metadata;
mod quantize;
mod split;
mod tracks;
mod value;

pub use crate::error::acl::Fault;
pub use author::{Layout, author};
pub use bind_pose::bind_pose;
pub use clip::Clip;
pub use compress::{fit, usual_tolerance};
pub use container::{Body, Container, PlainFrames};
pub use floats::play_in_floats;
pub use metadata::Metadata;
pub use tracks::{RAW_WIDTH, Run, Segment, SubTrack, Tracks};
