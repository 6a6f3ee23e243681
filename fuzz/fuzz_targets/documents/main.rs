//! Any folder of files through the tools: a clip with its skeleton, model, meshes or skeleton table,
//! an FF7 overlay, a model with packed clips, or an `.anm.pxd`. The first bytes choose the work.

#![no_main]

mod editing;
mod embedding;

use anyhow::Result;
use libfuzzer_sys::arbitrary::Unstructured;
use ossicle::acl;
use ossicle_encoders::glam::DQuat;
use ossicle_fuzz::{folder, seeds, start};
use ossicle_tools::convert::{ConvertOptions, convert};
use ossicle_tools::diff::{DiffOptions, diff};
use ossicle_tools::document::{Looping, OpenOptions};
use ossicle_tools::dump::{Rows, dump};
use ossicle_tools::export::{export, usual_scale};
use ossicle_tools::gltf::{self, Asset};
use ossicle_tools::import::{ImportOptions, import};
use ossicle_tools::retime::retime_to;
use ossicle_tools::{Document, Format, Output, Source, WriteOptions, formats};
use std::io;

/// Files with more bones times frames are only listed.
const MOST_POSES: usize = 256;
const WORK: [Work; 6] = [
    inspect,
    retime,
    edit_through_gltf,
    convert_to_another_format,
    editing::check,
    embedding::check,
];

/// It fails where the tools refuse, and panics where a property does not hold.
type Work = fn(&Opened, &mut Unstructured<'_>) -> Result<()>;

struct Opened {
    source: Source,
    options: OpenOptions,
    document: Box<dyn Document>,
}

libfuzzer_sys::fuzz_target!(init: start(seeds), |input: &[u8]| {
    let files = folder::split(input).into_iter();
    let files = Vec::from_iter(files.map(|(name, bytes)| (name.into(), rehashed(bytes))));
    if let Some(source) = Source::together(&files).next() {
        let _ = check(source, &mut Unstructured::new(input));
    }
});

fn seeds() -> seeds::Seeds {
    seeds::documents(WORK.len() as u8)
}

/// An `.anm.pxd` is refused unless its tracks have the right hashes, which no mutation would keep.
fn rehashed(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    for start in (0..file.len()).step_by(16) {
        if file.starts_with(b"BINA")
            && let Ok(tracks) = acl::Tracks::parse(&file[start..])
        {
            let hash = acl::hash(tracks.bytes());
            file[start + 4..][..4].copy_from_slice(&hash.to_le_bytes());
        }
    }
    file
}

fn check(source: Source, choices: &mut Unstructured<'_>) -> Result<()> {
    let mut options = OpenOptions::default();
    options.format = formats::detect(&source).filter(|&format| format != Format::Gltf);
    anyhow::ensure!(options.format.is_some(), "not a game's file");
    let document = formats::open(&source, &options)?;
    let clips = document.summary()?.clips;
    let poses = clips
        .iter()
        .map(|clip| clip.bones.max(1) * clip.frames as usize);
    anyhow::ensure!(poses.sum::<usize>() <= MOST_POSES, "too long");
    choices.choose(&WORK)?(
        &Opened {
            source,
            options,
            document,
        },
        choices,
    )
}

impl Opened {
    /// The file as `output` rewrites it, which opens if the old one did.
    #[track_caller]
    fn rewritten(&self, output: &Output) -> Box<dyn Document> {
        let new = formats::open(&self.source.updated(&output.files), &self.options).unwrap();
        assert_eq!(new.takes(&[]).is_ok(), self.document.takes(&[]).is_ok());
        new
    }
}

fn inspect(file: &Opened, _: &mut Unstructured<'_>) -> Result<()> {
    let document = &*file.document;
    let _ = dump(document, &[], Rows::Raw, &mut io::sink());
    let opened = (&file.source, document);
    if let Ok(differences) = diff(opened, opened, &DiffOptions::default()) {
        assert!(differences.is_empty(), "it differs from itself");
    }
    let _ = document.verify();
    for format in Format::GAMES {
        let _ = document.port(&[], format, "out".as_ref());
    }
    Ok(())
}

fn retime(file: &Opened, choices: &mut Unstructured<'_>) -> Result<()> {
    let looping = [Looping::AsInGame, Looping::All];
    let looping = choices.choose(&looping)?;
    let output = match choices.arbitrary()? {
        true => file
            .document
            .retime(choices.int_in_range(0..=4)?, looping)?,
        false => {
            // The ratio bounds the new length, whatever the file's rate is.
            let old = file
                .document
                .summary()?
                .clips
                .iter()
                .map(|clip| clip.rate)
                .fold(f64::MAX, f64::min);
            let rate = old * f64::from(choices.int_in_range(1..=12_u8)?) / 4.0;
            retime_to(
                &file.source,
                &file.options,
                rate,
                looping,
                &WriteOptions::default(),
            )?
        }
    };
    file.rewritten(&output);
    Ok(())
}

/// Exports the first take, turns a bone on its last frame, and imports that.
fn edit_through_gltf(file: &Opened, _: &mut Unstructured<'_>) -> Result<()> {
    let document = &*file.document;
    let mut takes = document.takes(&[])?.selected(&[])?;
    takes.list.truncate(1);
    let exported = export(
        document,
        &takes,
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
    file.rewritten(&import(&edited, &file.source, &ImportOptions::default())?);
    Ok(())
}

fn convert_to_another_format(file: &Opened, choices: &mut Unstructured<'_>) -> Result<()> {
    let (format, mut options) = (*choices.choose(&Format::GAMES)?, ConvertOptions::default());
    options.open = file.options.clone();
    // A slow clip would gain many frames at a game's rate.
    let clips = file.document.summary()?.clips;
    anyhow::ensure!(clips.iter().all(|clip| clip.rate >= 10.0), "too slow");
    anyhow::ensure!(!clips.is_empty(), "only a model would be written");
    let output = convert(
        &file.source,
        format,
        format.usual_name("out").as_ref(),
        &options,
    )?;
    let written = Source::together(&output.files).next().unwrap();
    options.open.format = Some(format);
    formats::open(&written, &options.open)
        .unwrap()
        .verify()
        .unwrap();
    Ok(())
}
