//! Writes the formats that [`ossicle`] plays.
//!
//! Each format's module holds owned values under the names of the library's borrowed views, and
//! has the same calls:
//!
//! | Call | Does |
//! |---|---|
//! | `Clip::decode(view)`, `encode()` | Takes and writes stored values. It is exact, or fails by name |
//! | `fit(&rig, &motion, .., tolerance)` | Quantises any motion, and reports its worst error |
//! | `Clip::refit(&edit)` | As `fit`, but what was not edited keeps its stored values |
//! | `Clip::retimed(factor, seam)` | Multiplies the frame rate, and keeps the old frames |
//! | `author(&character, kind, tolerance)` | Writes a whole character as files, the skeleton included |
//!
//! They all start from a `Character`: a `Rig` with its bind pose, meshes, and motions that know their
//! rate and whether they loop. `fit` and `author` keep a motion's speed and a loop's period.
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
#[cfg(feature = "alloc")]
mod character;
mod error;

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
pub use {character::*, glam};
