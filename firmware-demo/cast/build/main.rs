//! Writes the characters as Rust source.

mod bones;

use anyhow::{Context, Result, ensure};
use ossicle_encoders::{Axes, Tolerance, demo};
use ossicle_tools::embed::{Constants, EmbedOptions, embed, embed_character};
use ossicle_tools::error::Cause;
use ossicle_tools::{Format, Source};
use renderer::{Face, Vertex};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// What the Pico has left for a character, beside the code, the strips and the stack.
const RAM_BYTES: usize = 128 * 1024;
const FLASH_BYTES: usize = (2048 - 128) * 1024;

/// How far the robot may stray, where a format can trade accuracy for flash. A pixel is 1 cm.
const X8AN_ERROR_METRES: f64 = 0.01;
const ACL_ERROR_CENTIMETRES: f64 = 0.5;
const HAND_CENTIMETRES: f64 = 12.0;

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed=OSSICLE_CLIP");
    let cast = match env::var_os("OSSICLE_CLIP").map(PathBuf::from) {
        Some(path) => vec![own_file(&path).with_context(|| path.display().to_string())?],
        None => robots()?,
    };
    let (mut modules, mut characters) = (String::new(), String::new());
    for (number, constants) in cast.iter().enumerate() {
        let (module, name) = (format!("character_{number}"), caption(constants.format));
        let stand_in = match constants.mesh {
            Some(_) => String::new(),
            None => bones::mesh_source(constants)?,
        };
        writeln!(
            modules,
            "pub mod {module} {{\n{}{stand_in}}}",
            constants.to_rust()
        )?;
        writeln!(
            characters,
            "puppet::Character::new({name:?}, &{module}::CHARACTER, &{module}::MESH),"
        )?;
    }
    let source = format!(
        "{modules}\n/// Who plays, in this order.\npub static CHARACTERS: &[puppet::Character] = &[\n{characters}];\n"
    );
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("cast.rs"),
        source,
    )?)
}

fn own_file(path: &Path) -> Result<Constants> {
    // A build script runs in its own package's folder.
    ensure!(path.is_absolute(), "OSSICLE_CLIP must be a full path");
    println!("cargo::rerun-if-changed={}", path.display());
    let (sources, mut options) = ([Source::read(path)?], EmbedOptions::default());
    options.has_mesh = true;
    let embedded = match embed(&sources, &options) {
        Err(error) if matches!(error.cause(), Cause::NoMesh) => {
            embed(&sources, &EmbedOptions::default())
        }
        embedded => embedded,
    }?;
    for file in sources[0].files_read() {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    for note in &embedded.notes {
        println!("cargo::warning={note}");
    }
    check_fit(&embedded.constants)?;
    Ok(embedded.constants)
}

fn check_fit(constants: &Constants) -> Result<()> {
    let (bones, animator) = (constants.parents.len(), constants.animator_bytes());
    let (vertices, triangles) = match constants.mesh.as_ref().map(|mesh| mesh.view()) {
        Some(mesh) => (mesh.vertex_count(), mesh.triangles.len()),
        None => (bones * bones::VERTICES_EACH, bones * bones::TRIANGLES_EACH),
    };
    let (for_vertices, for_triangles) = (
        vertices * size_of::<Vertex>(),
        triangles * size_of::<Face>(),
    );
    let (ram, flash) = (
        animator + for_vertices + for_triangles,
        constants.flash_bytes(),
    );
    ensure!(
        ram <= RAM_BYTES,
        "it needs {ram} bytes of RAM, and a Pico has {RAM_BYTES} for it: {for_vertices} for {vertices} \
         vertices, {for_triangles} for {triangles} triangles and {animator} to animate {bones} bones"
    );
    ensure!(
        flash <= FLASH_BYTES,
        "its mesh and {} clips need {flash} bytes of flash, and a Pico has {FLASH_BYTES} for them",
        constants.clips.len()
    );
    Ok(())
}

fn robots() -> Result<Vec<Constants>> {
    let centimetres = Axes::GLTF.with_units_per_metre(100.0);
    let x8an_tolerance = Tolerance::within(X8AN_ERROR_METRES * Axes::X8AN.units_per_metre);
    let acl_tolerance = Tolerance::new(ACL_ERROR_CENTIMETRES, HAND_CENTIMETRES);
    // Few frames save flash: the player fills in between.
    Ok(vec![
        robot(Format::Ff7, Axes::FF7, 15.0, Tolerance::default())?,
        robot(Format::X8an, Axes::X8AN, 30.0, x8an_tolerance)?,
        robot(Format::Ala2, Axes::ALA, 15.0, Tolerance::default())?,
        robot(Format::CivV1, centimetres, 15.0, acl_tolerance)?,
    ])
}

fn robot(format: Format, axes: Axes, rate: f64, tolerance: Tolerance) -> Result<Constants> {
    let mut options = EmbedOptions::default();
    (options.to, options.has_mesh, options.convert.scale) = (Some(format), true, Some(1.0));
    options.convert.write.tolerance = tolerance;
    Ok(embed_character(&demo::scene(&axes, rate), &options)?.constants)
}

fn caption(format: Format) -> &'static str {
    match format {
        Format::Ff7 | Format::Ff7Psx => "FF7",
        Format::X8an | Format::X8pc => "SF III",
        Format::Ala1 | Format::Ala2 => "ALA",
        Format::CivV0 | Format::CivV1 => "Civ VII",
        _ => "ACL",
    }
}
