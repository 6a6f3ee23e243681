//! Writes the characters as Rust source.

use anyhow::{Context, Result, ensure};
use ossicle_encoders::{Axes, Tolerance, demo};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::embed::{Constants, EmbedOptions, embed_character};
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
    constants: Constants,
    bone_numbers: Vec<usize>,
    crown: Option<usize>,
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed=OSSICLE_CLIP");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let cast = match env::var_os("OSSICLE_CLIP").map(PathBuf::from) {
        Some(path) => vec![own_file(&path).with_context(|| path.display().to_string())?],
        None => robots()?,
    };
    Ok(fs::write(out.join("cast.rs"), source(&cast)?)?)
}

fn own_file(path: &Path) -> Result<Member> {
    // A build script runs in its own package's folder.
    ensure!(path.is_absolute(), "OSSICLE_CLIP must be a full path");
    println!("cargo::rerun-if-changed={}", path.display());
    let document = formats::open(&Source::read(path)?, &OpenOptions::default())?;
    let constants = Constants::new(&*document, &document.takes(&[])?.selected(&[])?)?;
    let bone_count = constants.parents.len();
    ensure!(
        bone_count <= BONE_LIMIT,
        "it has {bone_count} bones, and a Pico has room for {BONE_LIMIT}"
    );
    Ok(Member {
        constants,
        bone_numbers: Vec::new(),
        crown: None,
    })
}

fn robots() -> Result<Vec<Member>> {
    let centimetres = Axes::GLTF.with_units_per_metre(100.0);
    let x8an_tolerance = Tolerance::within(X8AN_ERROR_METRES * Axes::X8AN.units_per_metre);
    let acl_tolerance = Tolerance::new(ACL_ERROR_CENTIMETRES, HAND_CENTIMETRES);
    // Few frames save flash: the player fills in between.
    Ok(vec![
        robot(Format::Ff7, Axes::FF7, 15.0, Tolerance::default())?,
        robot(Format::X8an, Axes::X8AN, 30.0, x8an_tolerance)?,
        robot(Format::Ala2, Axes::ALA, 10.0, Tolerance::default())?,
        robot(Format::CivV1, centimetres, 15.0, acl_tolerance)?,
    ])
}

fn robot(format: Format, axes: Axes, rate: f64, tolerance: Tolerance) -> Result<Member> {
    let (robot, mut options) = (demo::scene(&axes, rate), EmbedOptions::default());
    (options.to, options.convert.scale) = (Some(format), Some(1.0));
    options.convert.write.tolerance = tolerance;
    let constants = embed_character(&robot, &options)?.constants;
    let number = |name: &str| {
        constants
            .bone_names
            .iter()
            .position(|it| it == name.as_bytes())
    };
    let bone_numbers = robot.rig.bones().iter().map(|bone| number(&bone.name));
    Ok(Member {
        bone_numbers: bone_numbers
            .collect::<Option<_>>()
            .context("a bone was lost")?,
        crown: number("antenna"),
        constants,
    })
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
        } = member;
        let (name, up) = name_and_up(constants.format);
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
