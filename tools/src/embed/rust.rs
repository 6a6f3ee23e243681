//! A character as Rust.

use super::arrays::{bits, write_elements};
use super::names::Names;
use super::{Clip, Constants, Mesh};
use ossicle::Rate;
use ossicle::embedded::{Batch, Influence, Triangle};
use std::fmt;

pub(super) struct Source<'a>(pub(super) &'a Constants);

impl fmt::Display for Source<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Constants {
            parents,
            rest,
            bone_names,
            clips,
            scratch_words,
            mesh,
            ..
        } = self.0;
        let (bone_count, clip_count, names) = (parents.len(), clips.len(), Names::new(self.0));
        let ([up, forward], metre, psx_units) = (
            self.0.directions(),
            self.0.metre_bits(),
            self.0.psx_units_bits(),
        );
        let with_rate = self.0.unusual_rate().map_or(String::new(), |it| {
            format!(".with_rate(&const {{ {} }})", rate(it))
        });
        let assume_bound = if self.0.needs_offsets() {
            ""
        } else {
            ".assume_bound()"
        };
        write!(
            out,
            "\
// Written by `ossicle embed`. Play it with:
// ossicle::Animator::<BONE_COUNT, SCRATCH_WORDS>::new(&CHARACTER)

/// The number of transforms in a pose.
pub const BONE_COUNT: usize = {bone_count};

/// The scratch with which every clip plays at full speed.
pub const SCRATCH_WORDS: usize = {scratch_words};

/// The skeleton, the clips and the axes.
#[allow(dead_code)]
pub static CHARACTER: ossicle::embedded::Character<BONE_COUNT, SCRATCH_WORDS> = {{
    use ossicle::{{Axis, embedded, fixed::types::I16F16}};
    let axes = embedded::Axes::new(Axis::{up:?}, Axis::{forward:?}, I16F16::from_bits({metre}));
    embedded::Character::new(SKELETON, &ANIMATIONS, axes)
}};

/// The bones that the clips move, in their bind pose.
pub static SKELETON: ossicle::Skeleton<'static> = match ossicle::Skeleton::new(&PARENTS, &REST) {{
    Ok(skeleton) => skeleton.with_names(&BONE_NAMES){with_rate}{assume_bound},
    Err(_) => panic!(\"PARENTS is not a hierarchy\"),
}};

/// The `units` that suit this character in `psx_matrices`.
#[allow(dead_code)]
pub const PSX_UNITS: ossicle::fixed::types::I16F16 = ossicle::fixed::types::I16F16::from_bits({psx_units});

"
        )?;
        for (number, name) in names.clips.iter().enumerate() {
            writeln!(out, "/// Clip {number}.\n#[allow(dead_code)]")?;
            writeln!(
                out,
                "pub const {name}: &ossicle::embedded::Clip = &ANIMATIONS[{number}];"
            )?;
        }
        for (number, name) in names.bones.iter().enumerate() {
            writeln!(
                out,
                "/// Bone {number}.\n#[allow(dead_code)]\npub const {name}: usize = {number};"
            )?;
        }
        writeln!(
            out,
            "\n/// Each clip's name and bytes, for a cursor or a player:"
        )?;
        writeln!(
            out,
            "/// `ossicle::any::File::parse(CLIPS[0].1)?.clip(0)?.bind(SKELETON)?`."
        )?;
        let files = clips
            .iter()
            .enumerate()
            .map(|(number, clip)| format!("(\"{}\", FILES[{number}])", clip.name.escape_default()));
        array(
            out,
            "#[allow(dead_code)]\npub static CLIPS",
            "(&str, &[u8])",
            files,
        )?;

        writeln!(
            out,
            "\n#[rustfmt::skip]\nstatic ANIMATIONS: [ossicle::embedded::Clip; {clip_count}] = ["
        )?;
        (clips.iter().enumerate()).try_for_each(|(number, clip)| write_clip(out, number, clip))?;
        writeln!(out, "];\n")?;
        array(
            out,
            "static BONE_NAMES",
            "&[u8]",
            bone_names
                .iter()
                .map(|name| format!("b\"{}\"", name.escape_ascii())),
        )?;
        array(out, "static PARENTS", "u16", parents.iter())?;
        let transforms = rest.iter().map(bits).map(|[rotation, translation, scale]| {
            format!("ossicle::Transform::from_bits({rotation:?}, {translation:?}, {scale:?})")
        });
        array(out, "static REST", "ossicle::Transform", transforms)?;
        if let Some(matrices) = self.0.inverse_bind() {
            writeln!(
                out,
                "\n/// For `Animator::skinning_matrices`, to skin a mesh of your own."
            )?;
            let inverses = matrices
                .iter()
                .map(|rows| format!("ossicle::playback::InverseBind::from_bits({rows:?})"));
            array(
                out,
                "#[allow(dead_code)]\npub static INVERSE_BIND",
                "ossicle::playback::InverseBind",
                inverses,
            )?;
        }
        mesh.iter().try_for_each(|mesh| write_mesh(out, mesh))?;
        writeln!(
            out,
            "\n#[rustfmt::skip]\nstatic FILES: [&[u8]; {clip_count}] = ["
        )?;
        for clip in clips {
            // Whole words let ACL load its floats quickly.
            writeln!(out, "&const {{ Aligned([")?;
            write_elements(out, &clip.file)?;
            writeln!(out, "]) }}.0,")?;
        }
        writeln!(out, "];\n\n#[repr(align(4))]\nstruct Aligned<T>(T);")
    }
}

fn write_clip(out: &mut fmt::Formatter<'_>, number: usize, clip: &Clip) -> fmt::Result {
    let (name, timeline, decoder) = (
        clip.name.escape_default(),
        clip.timeline,
        clip.decoder.name(),
    );
    let (frames, rate, seam) = (timeline.frame_count, rate(timeline.rate), timeline.seam);
    writeln!(out, "ossicle::embedded::Clip::new(\n    \"{name}\",")?;
    writeln!(
        out,
        "    ossicle::Timeline::new({frames}, {rate}, ossicle::Seam::{seam:?}),"
    )?;
    writeln!(
        out,
        "    ossicle::embedded::Decoder::{decoder}, FILES[{number}], &["
    )?;
    write_elements(out, &clip.index)?;
    write!(
        out,
        "]).with_mode(ossicle::playback::Mode::{:?})",
        clip.view().mode
    )?;
    if !clip.events.is_empty() {
        writeln!(out, ".with_events(&[")?;
        write_elements(
            out,
            clip.events.iter().map(|event| {
                format!(
                    "ossicle::embedded::Event {{ frame: {}, code: {} }}",
                    event.frame, event.code
                )
            }),
        )?;
        write!(out, "])")?;
    }
    writeln!(out, ",")
}

fn write_mesh(out: &mut fmt::Formatter<'_>, mesh: &Mesh) -> fmt::Result {
    write!(
        out,
        "
/// The number of vertices that skinning the mesh writes.
#[allow(dead_code)]
pub const VERTEX_COUNT: usize = {};

/// The triangles, and what moves their vertices.
pub static MESH: ossicle::embedded::Mesh = ossicle::embedded::Mesh::new(&TRIANGLES, &POSITIONS, &BATCHES)
    .with_influences(&INFLUENCES, &INFLUENCE_BATCHES);

use ossicle::embedded::{{Batch, Influence, Triangle}};
",
        mesh.positions.len()
    )?;
    let triangle = |Triangle {
                        corners,
                        colors,
                        bone,
                    }: &_| {
        format!("Triangle {{ corners: {corners:?}, colors: {colors:?}, bone: {bone} }}")
    };
    let batch = |Batch {
                     bone,
                     len,
                     fraction_bits,
                 }: &_| {
        format!("Batch {{ bone: {bone}, len: {len}, fraction_bits: {fraction_bits} }}")
    };
    let influence = |Influence {
                         position,
                         vertex,
                         weight,
                     }: &_| {
        format!("Influence {{ position: {position:?}, vertex: {vertex}, weight: {weight} }}")
    };
    array(
        out,
        "static TRIANGLES",
        "Triangle",
        mesh.triangles.iter().map(triangle),
    )?;
    array(
        out,
        "static POSITIONS",
        "[i16; 3]",
        mesh.positions
            .iter()
            .map(|position| format!("{position:?}")),
    )?;
    array(
        out,
        "static BATCHES",
        "Batch",
        mesh.batches.iter().map(batch),
    )?;
    array(
        out,
        "static INFLUENCES",
        "Influence",
        mesh.influences.iter().map(influence),
    )?;
    array(
        out,
        "static INFLUENCE_BATCHES",
        "Batch",
        mesh.influence_batches.iter().map(batch),
    )
}

fn array(
    out: &mut fmt::Formatter<'_>,
    item: &str,
    element: &str,
    values: impl ExactSizeIterator<Item = impl fmt::Display>,
) -> fmt::Result {
    writeln!(
        out,
        "#[rustfmt::skip]\n{item}: [{element}; {}] = [",
        values.len()
    )?;
    write_elements(out, values)?;
    writeln!(out, "];")
}

fn rate(rate: Rate) -> String {
    match rate.to_fixed() {
        whole if whole.frac() == 0 => format!("ossicle::Rate::per_second({whole})"),
        rate => format!(
            "ossicle::Rate::from_fixed(ossicle::fixed::types::U32F32::from_bits({}))",
            rate.to_bits()
        ),
    }
}
