//! The `ossicle` binary, run as a user runs it.

mod acl;
mod ala;
mod common;
mod ff7;
mod files;
mod gltf;
mod lgp;
#[cfg(target_os = "linux")]
mod limits;
mod loops;
mod names;
mod outputs;
mod released;
mod sisters;
mod x8an;
