//! The properties that the fuzz targets assert, a module for each format.
//!
//! Every `check` takes any bytes. It returns quietly where they are refused, and panics where a
//! property does not hold.

pub mod acl;
pub mod ala;
pub mod ff7;
pub mod folder;
pub mod glb;
pub mod playback;
pub mod scene;
pub mod x8an;

// The crate that holds it would bring in proptest, which takes long to build.
#[path = "../../tests/support/src/device.rs"]
pub mod device;

use device::Device;
use libfuzzer_sys::arbitrary::Unstructured;

/// The most bones that a skeleton is given room for.
pub const MOST_BONES: usize = 64;

/// The bytes that choose how `file` is played: its own last ones. So an input is a plain file,
/// real ones serve as seeds, and a finding opens in the command line.
pub fn choices(file: &[u8]) -> Unstructured<'_> {
    Unstructured::new(&file[file.len().saturating_sub(48)..])
}

/// `file` on a device that gives short reads.
pub fn device(file: &[u8]) -> Device<'_> {
    Device::new(file, 1 + file.len() % 61)
}

/// Scratch that holds what an earlier user left.
pub fn dirty_scratch(len: usize) -> Vec<u32> {
    vec![0xA5C3_F00D; len]
}

/// Computes every item.
pub fn visit<T>(items: impl IntoIterator<Item = T>) {
    for item in items {
        std::hint::black_box(item);
    }
}
