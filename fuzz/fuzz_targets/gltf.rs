//! Any bytes as glTF. What reads is a sound character, and what is written from it opens and verifies.

#![no_main]

use ossicle_fuzz::{glb, scene, seeds, start};
use ossicle_tools::convert::{ConvertOptions, convert};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::gltf::{self, Asset};
use ossicle_tools::import::{ImportOptions, import};
use ossicle_tools::{Format, Source, formats};
use std::sync::LazyLock;

/// Characters with more bones times frames are only read.
const MOST_POSES: usize = 512;

static ORIGINALS: LazyLock<[Source; Format::GAMES.len()]> =
    LazyLock::new(|| Format::GAMES.map(|format| scene::files(format).remove(0)));

libfuzzer_sys::fuzz_target!(init: start(seeds::gltf), |input: &[u8]| {
    let file = glb::around_draco(input).or_else(|| glb::join(input));
 let _ = check(file.as_deref().unwrap_or(input));
});

fn check(file: &[u8]) -> anyhow::Result<()> {
    // This comes first, as it refuses buffers in other files.
    let asset = Asset::from_bytes(file)?;
    let (source, mut options) = (
        Source::from_bytes("fuzz.glb", file),
        ConvertOptions::default(),
    );
    options.open.format = Some(Format::Gltf);
    let (character, _) = formats::load(&source, &options.open, &[])?;
    character.check().unwrap();
    let frames = character.motions.iter().map(|motion| motion.frame_count());
    if frames.sum::<usize>() * character.rig.bone_count() > MOST_POSES {
        return Ok(());
    }
    if let Ok(written) = gltf::write(&character) {
        Asset::from_bytes(&written).unwrap();
    }

    let choice = file.len() / 4 % Format::GAMES.len();
    let (format, original) = (Format::GAMES[choice], &ORIGINALS[choice]);
    if let Ok(mut imported) = import(&asset, original, &ImportOptions::default()) {
        assert_verifies(&original.with_bytes(imported.files.remove(0).1));
    }
    let converted = convert(&source, format, &original.path, &options)?;
    if !character.motions.is_empty() {
        assert_verifies(&Source::together(&converted.files).next().unwrap());
    }
    Ok(())
}

#[track_caller]
fn assert_verifies(source: &Source) {
    let document = formats::open(source, &OpenOptions::default()).unwrap();
    assert_eq!(document.verify().unwrap().first_difference, None);
}
