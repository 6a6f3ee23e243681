//! Writes the characters as Rust source.

use anyhow::{Context, Result, ensure};
use ossicle_encoders::{Authored, Axes, Bone, Character, Tolerance, acl, ala, demo, ff7, x8an};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::embed::Constants;
use ossicle_tools::{Format, Source, formats};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Poses for this many bones and two scratches of this size take 195 KB of the Pico's RAM.
const BONE_LIMIT: usize = 1000;
const SCRATCH_WORD_LIMIT: usize = 16_384;

/// How far the robot may stray, where a format can trade accuracy for flash. A pixel is 3 cm.
const X8AN_ERROR_METRES: f64 = 0.03;
const ACL_ERROR_CENTIMETRES: f64 = 1.0;
const HAND_CENTIMETRES: f64 = 12.0;

/// A character, and what `puppet::Character` wants to know besides.
struct Member {
    format: Format,
    constants: Constants,
    bone_numbers: Vec<usize>,
    crown: Option<usize>,
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed=OSSICLE_CLIP");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let cast = match env::var_os("OSSICLE_CLIP").map(PathBuf::from) {
        Some(path) => vec![own_file(&path).with_context(|| path.display().to_string())?],
        None => robots(&out)?,
    };
    Ok(fs::write(out.join("cast.rs"), source(&cast)?)?)
}

fn own_file(path: &Path) -> Result<Member> {
    // A build script runs in its own package's folder.
    ensure!(path.is_absolute(), "OSSICLE_CLIP must be a full path");
    println!("cargo::rerun-if-changed={}", path.display());
    let member = open(path, &OpenOptions::default())?;
    let bone_count = member.constants.parents.len();
    ensure!(
        bone_count <= BONE_LIMIT,
        "it has {bone_count} bones, and a Pico has room for {BONE_LIMIT}"
    );
    Ok(member)
}

fn open(path: &Path, options: &OpenOptions) -> Result<Member> {
    let document = formats::open(&Source::read(path)?, options)?;
    Ok(Member {
        format: document.format(),
        constants: Constants::new(&*document, &document.takes(&[])?.selected(&[])?)?,
        bone_numbers: Vec::new(),
        crown: None,
    })
}

fn robots(folder: &Path) -> Result<Vec<Member>> {
    let centimetres = Axes::GLTF.with_units_per_metre(100.0);
    let x8an_tolerance = Tolerance::within(X8AN_ERROR_METRES * Axes::X8AN.units_per_metre);
    let acl_tolerance = Tolerance::new(ACL_ERROR_CENTIMETRES, HAND_CENTIMETRES);

    // FF7 and Shining Force III store no rate, so each gets the one that it is played at. The
    // others get few frames to save flash: the player fills in between.
    Ok(vec![
        robot(
            folder,
            Format::Ff7,
            demo::scene(&Axes::FF7, 15.0),
            |scene| ff7::author(scene, ff7::Platform::Pc, Tolerance::default()),
        )?,
        robot(
            folder,
            Format::X8an,
            demo::scene(&Axes::X8AN, 30.0),
            |scene| x8an::author(scene, x8an::Layout::X8an, x8an_tolerance),
        )?,
        robot(
            folder,
            Format::Ala2,
            demo::scene(&Axes::ALA, 10.0),
            |scene| ala::author(scene, ala::Version::Two, Tolerance::default()),
        )?,
        robot(
            folder,
            Format::CivV1,
            demo::scene(&centimetres, 15.0),
            |scene| acl::author(scene, acl::Layout::CivV1, acl_tolerance),
        )?,
    ])
}

/// Encodes `scene` into `folder`, and reads it back as a user's files would be.
fn robot(
    folder: &Path,
    format: Format,
    scene: Character,
    author: impl Fn(&Character) -> Result<Authored, ossicle_encoders::Error>,
) -> Result<Member> {
    let authored = author(&scene)?;
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.join(format!("{format}.{name}"));
        fs::write(&path, bytes).map(|()| path)
    };
    let mut options = OpenOptions::default();
    options.format = Some(format);
    options.skeleton = authored
        .model
        .map(|model| write("model", &model))
        .transpose()?;

    let mut files = authored
        .animations
        .iter()
        .map(|file| open(&write("clips", file)?, &options));
    let mut member = files.next().context("the robot has no clips")??;
    for file in files {
        let (all, more) = (&mut member.constants, file?.constants);
        all.clips.extend(more.clips);
        all.scratch_words = all.scratch_words.max(more.scratch_words);
    }
    for ((name, _), motion) in member.constants.clips.iter_mut().zip(&scene.motions) {
        name.clone_from(&motion.name);
    }
    if format == Format::CivV1 {
        // The game keeps its hierarchies in other files.
        let parent = |bone: &Bone| bone.parent.map_or(u16::MAX, |parent| parent as u16);
        member.constants.parents = scene.rig.bones().iter().map(parent).collect();
    }
    let antenna = scene
        .rig
        .bones()
        .iter()
        .position(|bone| bone.name == "antenna");
    member.crown = antenna.map(|bone| authored.bone_numbers[bone]);
    member.bone_numbers = authored.bone_numbers;
    Ok(member)
}

/// The name on the display, and the variant of `puppet::Up`.
fn name_and_up(format: Format) -> (&'static str, &'static str) {
    match format {
        Format::Ff7 | Format::Ff7Psx => ("FF7", "MinusY"),
        Format::X8an | Format::X8pc => ("SF III", "MinusY"),
        Format::Ala1 | Format::Ala2 => ("ALA", "Z"),
        Format::CivV0 | Format::CivV1 => ("Civ VII", "Y"),
        _ => ("ACL", "Y"),
    }
}

fn source(cast: &[Member]) -> Result<String> {
    let (mut modules, mut characters) = (String::new(), String::new());
    for (index, member) in cast.iter().enumerate() {
        let Member {
            constants,
            bone_numbers,
            crown,
            ..
        } = member;
        let (name, up) = name_and_up(member.format);
        writeln!(
            modules,
            "pub mod character_{index} {{\n{}}}",
            constants.to_rust()
        )?;
        write!(
            characters,
            "
    puppet::Character {{
        format: {name:?},
        up: puppet::Up::{up},
        skeleton: &character_{index}::SKELETON,
        clips: &character_{index}::CLIPS,
        bone_numbers: &{bone_numbers:?},
        crown: {crown:?},
    }},"
        )?;
    }
    let most = |size: fn(&Constants) -> usize| {
        cast.iter()
            .map(|member| size(&member.constants))
            .fold(0, usize::max)
    };
    let bones = most(|constants| constants.parents.len());
    let scratch_words = most(|constants| constants.scratch_words).min(SCRATCH_WORD_LIMIT);
    Ok(format!(
        "{modules}
const MOST_BONES: usize = {bones};
const MOST_SCRATCH_WORDS: usize = {scratch_words};

/// Who plays, in this order.
pub static CHARACTERS: &[puppet::Character] = &[{characters}
];
"
    ))
}
