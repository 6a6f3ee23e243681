//! What the fuzz targets share: the properties of each format, forms of input, and seeds.
//!
//! Every `check` takes any bytes. It returns quietly where they are refused, and panics where a
//! property does not hold.

pub mod acl;
pub mod ala;
pub mod animating;
pub mod ff7;
pub mod folder;
pub mod glb;
pub mod playback;
pub mod scene;
pub mod seeds;
pub mod x8an;

// The crate that holds these would bring in proptest, which takes long to build.
#[path = "../../tests/support/src/device.rs"]
pub mod device;
#[path = "../../tests/support/src/textured.rs"]
pub mod textured;
#[path = "../../tests/support/src/wrappers.rs"]
mod wrappers;

use device::Device;
use libfuzzer_sys::arbitrary::Unstructured;

/// The most bones that a skeleton is given room for.
pub const MOST_BONES: usize = 64;

/// Prepares a target, before libFuzzer reads its corpus.
pub fn start(seeds: fn() -> anyhow::Result<Vec<Vec<u8>>>) {
    // On one thread, an input always has the same coverage.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
    pool.use_current_thread().build_global().unwrap();
    if let Some(corpus) = seeds::corpus_folder() {
        seeds::write(&seeds().unwrap(), &corpus).unwrap();
    }
}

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

/// The memory that an animator needs, as its documentation says.
pub fn animator_words(bone_count: usize, scratch_len: usize) -> usize {
    28 * bone_count + 2 * scratch_len
}

/// Computes every item.
pub fn visit<T>(items: impl IntoIterator<Item = T>) {
    for item in items {
        std::hint::black_box(item);
    }
}
