//! The `ossicle` command line as a library: files, archives, glTF and pictures.
//!
//! [`source::Source`] reads a file or an archive member, and [`formats::open`] turns it into a
//! [`document::Document`], which is all that the other modules know of any format.

pub mod commands;
pub mod document;
pub mod edit;
pub mod embed;
pub mod format;
pub mod formats;
pub mod gltf;
pub mod lgp;
pub mod limits;
pub mod source;

mod naming;
mod output;
mod preview;
mod table;
mod text;
mod walk;
