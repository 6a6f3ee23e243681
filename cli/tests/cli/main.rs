//! The `ossicle` binary, run as a user runs it.

mod common;
mod files;
mod gltf;
mod lgp;
mod outputs;
