//! The `ossicle` command line as a library: files, archives, glTF and pictures.

pub mod commands;
pub mod document;
pub mod edit;
pub mod format;
pub mod formats;
pub mod gltf;
pub mod limits;
pub mod source;
