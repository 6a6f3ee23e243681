//! glTF 2.0, written for Blender and read as any tool writes it.
//!
//! Everything here is in glTF's axes. Nothing is kept in `extras`, which tools drop.

mod color;
mod document;
mod glb;
pub(crate) mod hierarchy;
pub(crate) mod names;
mod read;
mod write;

pub(crate) use document::{File, by_content, by_name, open};
pub use read::Asset;
pub(crate) use read::{Animation, decompose};
pub use write::write;
