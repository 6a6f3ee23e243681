//! Writes the formats that [`ossicle`] plays.
//!
//! Each format's module holds owned values under the names of the library's borrowed views, and
//! offers three ways to bytes:
//!
//! - `encode` takes stored values, and is exact or fails by name.
//! - `fit` quantises any motion, and reports its worst error with the bone and the frame.
//! - `author` turns a whole scene into a set of files, the skeleton included.
//!
//! | Feature | Adds |
//! |---|---|
//! | none | FF7's frame-at-a-time writer, which needs no heap |
//! | `alloc` (default) | Everything else |
//! | `demo` | A character and its clips, authored in code |
//! | `arbitrary` | `Arbitrary` for the owned types, for fuzzers; needs `std` |

#![cfg_attr(not(feature = "arbitrary"), no_std)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod bits;
mod error;
#[cfg(feature = "alloc")]
mod scene;

#[cfg(feature = "alloc")]
pub mod acl;
#[cfg(feature = "alloc")]
pub mod ala;
#[cfg(feature = "demo")]
pub mod demo;
pub mod ff7;
#[cfg(feature = "alloc")]
pub mod x8an;

pub use error::{Cause, Error};
#[cfg(feature = "alloc")]
pub use {glam, scene::*};
