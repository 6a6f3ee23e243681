//! Any bytes as glTF. What reads is a sound scene, and what an import writes opens and verifies.

#![no_main]

use ossicle_cli::document::{FitOptions, OpenOptions};
use ossicle_cli::edit::{self, ImportOptions};
use ossicle_cli::formats;
use ossicle_cli::gltf::{self, Asset};
use ossicle_cli::source::Source;
use ossicle_fuzz::{glb, scene};
use std::sync::LazyLock;

/// Scenes with more bones times frames are only read.
const MOST_POSES: usize = 512;

static ORIGINALS: LazyLock<[Source; scene::FORMATS.len()]> =
    LazyLock::new(|| scene::FORMATS.map(|format| scene::files(format).remove(0)));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = check(glb::join(input).as_deref().unwrap_or(input));
});

fn check(file: &[u8]) -> anyhow::Result<()> {
    let asset = Asset::from_bytes(file)?;
    let (scene, _) = asset.scene(&[], None)?;
    scene.check().unwrap();
    let frames = scene.motions.iter().map(|motion| motion.frame_count());
    if frames.sum::<usize>() * scene.model.rig.bone_count() > MOST_POSES {
        return Ok(());
    }
    if let Ok(written) = gltf::write(&scene) {
        Asset::from_bytes(&written).unwrap();
    }

    let choice = file.len() / 4 % scene::FORMATS.len();
    let (format, original) = (scene::FORMATS[choice], &ORIGINALS[choice]);
    if let Ok(imported) = edit::import(&asset, original, &ImportOptions::default()) {
        assert_verifies(&original.with_bytes(imported.bytes));
    }
    let created = formats::create(&scene, format, &original.path, &FitOptions::default())?;
    if let Some((path, bytes)) = created.files.into_iter().next()
        && !scene.motions.is_empty()
    {
        assert_verifies(&Source::from_bytes(path, bytes));
    }
    Ok(())
}

#[track_caller]
fn assert_verifies(source: &Source) {
    let document = formats::open(source, &OpenOptions::default()).unwrap();
    assert_eq!(document.verify().unwrap().first_difference, None);
}
