//! The `ossicle` binary, run as a user runs it.

mod common;
mod gltf;
