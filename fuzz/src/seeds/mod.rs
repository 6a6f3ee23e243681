//! The inputs that each target starts from. Our own encoders make them when the target starts.

mod clips;
mod tools;

pub use clips::{acl, ala, clips, ff7, with_textured_mesh, x8an};
pub use tools::{archives, documents, gltf};

use anyhow::Result;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

const RANDOM_SEED_COUNT: usize = 12;
const NOISE_LEN: usize = 1024;

/// The inputs of one target.
pub type Seeds = Result<Vec<Vec<u8>>>;

/// Bytes with no pattern, for the targets that take `Arbitrary` values.
pub fn noise() -> Seeds {
    let noise = |number| Vec::from_iter((0..NOISE_LEN).map(|at| hash((number, at)) as u8));
    Ok((0..RANDOM_SEED_COUNT).map(noise).collect())
}

/// The folder that libFuzzer was told to keep its corpus in. There is none when it runs single
/// files, and a merge is to gain nothing.
pub(crate) fn corpus_folder() -> Option<PathBuf> {
    let is_merge = env::args_os().any(|flag| flag.to_string_lossy().contains("merge="));
    let mut paths = env::args_os().skip(1).map(PathBuf::from);
    paths.find(|path| path.is_dir() && !is_merge)
}

pub(crate) fn write(seeds: &[Vec<u8>], folder: &Path) -> Result<()> {
    for seed in seeds {
        fs::write(folder.join(format!("seed-{:016x}", hash(seed))), seed)?;
    }
    Ok(())
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
