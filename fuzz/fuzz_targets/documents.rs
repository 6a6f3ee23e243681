//! Any folder of files through the command line's adapters: a clip with its skeleton, model, meshes
//! or skeleton table. What opens can be listed and exported, and what is rewritten opens again.

#![no_main]

use anyhow::Result;
use ossicle_cli::document::{Document, FitOptions, Looping, OpenOptions, RawTable, Take};
use ossicle_cli::edit::{self, ImportOptions};
use ossicle_cli::formats;
use ossicle_cli::gltf::{self, Asset};
use ossicle_cli::source::Source;
use ossicle_encoders::glam::DQuat;
use ossicle_fuzz::{folder, scene};
use std::{fs, io, slice};

/// Files with more bones times frames are only listed.
const MOST_POSES: usize = 1024;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (files, folder) = (folder::split(input), tempfile::tempdir().unwrap());
    for (name, bytes) in &files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    if let Some((name, _)) = files.first() {
        let _ = Source::read(&folder.path().join(name)).and_then(|source| check(&source));
    }
});

fn check(source: &Source) -> Result<()> {
    let mut options = OpenOptions::default();
    options.format = formats::detect(source);
    let document = formats::open(source, &options)?;
    let _ = (document.oddities(), document.warnings());
    let clips = document.clips()?;
    let poses = clips
        .iter()
        .map(|clip| clip.bones.max(1) * clip.frames as usize);
    if poses.sum::<usize>() > MOST_POSES {
        return Ok(());
    }
    for clip in &clips {
        let mut sink = io::sink();
        let _ = document.write_raw(clip.clip, &mut RawTable::from_writer(&mut sink));
    }
    if let Ok(differences) = edit::diff(&*document, &*document) {
        assert!(differences.is_empty(), "it differs from itself");
    }
    let _ = document.verify();
    for format in scene::FORMATS {
        let _ = document.transcode(&[], format, "out".as_ref(), &FitOptions::default());
    }

    let opens_again = |bytes: Vec<u8>| {
        let rewritten = formats::open(&source.with_bytes(bytes), &options).unwrap();
        assert_eq!(rewritten.takes().is_ok(), document.takes().is_ok());
    };
    if let Ok(retimed) = document.retime(2, Looping::Auto) {
        opens_again(retimed.bytes);
    }
    if let Some(take) = document.takes()?.into_iter().find(|take| !take.is_empty) {
        let _ = document.embed(slice::from_ref(&take));
        opens_again(edit_through_gltf(source, &*document, take)?);
    }
    Ok(())
}

/// Exports `take`, turns a bone on its last frame, and imports that.
fn edit_through_gltf(source: &Source, document: &dyn Document, take: Take) -> Result<Vec<u8>> {
    let exported = edit::export(document, &[take], edit::export_scale(document.format()))?;
    let (mut scene, _) = Asset::from_bytes(&exported).unwrap().scene(&[], None)?;
    for motion in &mut scene.motions {
        if let Some(bone) = motion.pose_mut(motion.frame_count() - 1).last_mut() {
            bone.rotation *= DQuat::from_rotation_y(0.5);
        }
    }
    let edited = Asset::from_bytes(&gltf::write(&scene)?).unwrap();
    Ok(edit::import(&edited, source, &ImportOptions::default())?.bytes)
}
