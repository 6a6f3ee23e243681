//! The `ossicle` binary, run as a user runs it.

mod acl;
mod ala;
mod bind_pose;
mod bounds;
mod characters;
mod common;
mod editing;
mod embed;
mod ff7;
mod files;
mod gallery;
mod gltf;
mod keeping;
mod lgp;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod loops;
mod misfits;
pub mod motion;
mod names;
mod oddities;
mod outputs;
mod released;
mod rigs;
mod shipped;
mod sisters;
mod textures;
mod x8an;
