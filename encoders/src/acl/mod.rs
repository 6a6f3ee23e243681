//! ACL compressed tracks and the Civilization VII container: an exact writer and a compressor.

#[cfg(feature = "arbitrary")]
mod arbitrary;
mod author;
mod buffer;
mod clip;
mod compress;
mod container;
mod decode;
mod edit;
mod encode;
mod flags;
mod metadata;
mod quantize;
mod split;
mod tracks;
mod value;

pub use crate::error::acl::Fault;
pub use author::{Layout, author};
pub use clip::Clip;
pub use compress::{Bound, fit};
pub use container::{Body, Container, PlainFrames};
pub use metadata::Metadata;
pub use tracks::{RAW_WIDTH, Run, Segment, SubTrack, Tracks};
