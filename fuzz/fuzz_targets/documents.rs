//! Any folder of files through the tools' adapters: a clip with its skeleton, model, meshes or
//! skeleton table. What opens can be listed and exported, and what is rewritten opens again.

#![no_main]

use anyhow::Result;
use ossicle_encoders::glam::DQuat;
use ossicle_fuzz::folder;
use ossicle_tools::diff::{DiffOptions, diff};
use ossicle_tools::document::{Looping, OpenOptions, Takes};
use ossicle_tools::dump::{Rows, dump};
use ossicle_tools::export::{export, usual_scale};
use ossicle_tools::gltf::{self, Asset};
use ossicle_tools::import::{ImportOptions, import};
use ossicle_tools::{Document, Format, Output, Source, formats};
use std::io;

/// Files with more bones times frames are only listed.
const MOST_POSES: usize = 1024;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let files = folder::split(input).into_iter();
    let files = Vec::from_iter(files.map(|(name, bytes)| (name.into(), bytes.into())));
    if let Some(source) = Source::together(&files).next() {
        let _ = check(&source);
    }
});

fn check(source: &Source) -> Result<()> {
    let mut options = OpenOptions::default();
    options.format = formats::detect(source).filter(|&format| format != Format::Gltf);
    anyhow::ensure!(options.format.is_some(), "not a game's file");
    let document = formats::open(source, &options)?;
    let clips = document.summary()?.clips;
    let poses = clips
        .iter()
        .map(|clip| clip.bones.max(1) * clip.frames as usize);
    if poses.sum::<usize>() > MOST_POSES {
        return Ok(());
    }
    let _ = dump(&*document, &[], Rows::Raw, &mut io::sink());
    let opened = (source, &*document);
    if let Ok(differences) = diff(opened, opened, &DiffOptions::default()) {
        assert!(differences.is_empty(), "it differs from itself");
    }
    let _ = document.verify();
    for format in Format::GAMES {
        let _ = document.port(&[], format, "out".as_ref());
    }

    let opens_again = |output: Output| {
        let rewritten = formats::open(&source.updated(&output.files), &options);
        assert_eq!(
            rewritten.unwrap().takes(&[]).is_ok(),
            document.takes(&[]).is_ok()
        );
    };
    if let Ok(retimed) = document.retime(2, &Looping::AsInGame) {
        opens_again(retimed);
    }
    let mut takes = document.takes(&[])?.selected(&[])?;
    takes.list.truncate(1);
    let _ = document.extract(&takes);
    opens_again(edit_through_gltf(source, &*document, &takes)?);
    Ok(())
}

/// Exports `takes`, turns a bone on the last frame, and imports that.
fn edit_through_gltf(source: &Source, document: &dyn Document, takes: &Takes) -> Result<Output> {
    let exported = export(
        document,
        takes,
        usual_scale(document.format()),
        "a.glb".as_ref(),
    )?;
    let exported = Source::together(&exported.files).next().unwrap();
    Asset::open(&exported).unwrap();
    let (mut character, _) = formats::load(&exported, &OpenOptions::default(), &[])?;
    for motion in &mut character.motions {
        if let Some(bone) = motion.pose_mut(motion.frame_count() - 1).last_mut() {
            bone.rotation *= DQuat::from_rotation_y(0.5);
        }
    }
    let edited = Asset::from_bytes(&gltf::write(&character)?).unwrap();
    Ok(import(&edited, source, &ImportOptions::default())?)
}
