//! A character in a program's flash, as `ossicle embed` writes it for an [`Animator`](crate::Animator).
//!
//! Each clip stays in its game format. Beside it lies an *index*: the few words that opening the
//! clip would work out. So a clip starts quickly, and a program links only its own formats'
//! decoders, without their parsers. [`Indexed::new`] makes an index, on a device too.

mod character;
mod clip;
mod decoder;
mod mesh;

pub use character::{Axes, Character};
pub use clip::{Clip, Event};
pub(crate) use decoder::Playback;
pub use decoder::{Decoder, Indexed};
pub use mesh::{Batch, Influence, Mesh, Triangle};
