//! Everything that the `ossicle` command does, as a library.
//!
//! A [`Source`] is a file or an archive member. [`formats::open`] makes it a [`Document`], which
//! keeps the stored bytes for listing and exact rewriting, and gives a
//! [`Character`](ossicle_encoders::Character) for everything else. Work that makes files returns an
//! [`Output`], and only [`staging`] writes to disk.
//!
//! ```no_run
//! use ossicle_tools::convert::{ConvertOptions, convert};
//! use ossicle_tools::{Format, Source};
//!
//! let (source, path) = (Source::read("hero.glb".as_ref())?, "hero.ala".as_ref());
//! convert(&source, Format::Ala2, path, &ConvertOptions::default())?.save()?;
//! # Ok::<(), ossicle_tools::Error>(())
//! ```

pub mod convert;
pub mod diff;
pub mod document;
pub mod dump;
pub mod edit;
pub mod embed;
pub mod error;
pub mod export;
pub mod formats;
pub mod gltf;
pub mod import;
pub mod lgp;
pub mod limits;
pub mod preview;
pub mod retarget;
pub mod retime;
pub mod staging;
pub mod text;
pub mod walk;

mod bound;
mod curves;
mod format;
mod measure;
mod naming;
mod note;
mod output;
mod posable;
mod sheet;
mod source;
mod textures;

pub use curves::Curves;
pub use document::Document;
pub use error::{Error, Result};
pub use format::{Facts, Format};
pub use measure::WorstError;
pub use note::Note;
pub use output::{ClipReport, Outcome, Output, WriteOptions};
pub use source::Source;
pub use textures::Textures;
