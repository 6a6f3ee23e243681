//! A character as Rust.

use super::{Constants, bits, write_elements};
use ossicle_encoders::name_to_bytes;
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
            ..
        } = self.0;
        let (bone_count, clip_count) = (parents.len(), clips.len());
        write!(
            out,
            "\
// Written by `ossicle embed`. Play a clip with:
// ossicle::any::File::parse(CLIPS[0].1)?.clip(0)?.bind(SKELETON)?

/// The number of transforms in a pose.
pub const BONE_COUNT: usize = {bone_count};

/// The scratch with which every clip plays at full speed.
pub const SCRATCH_WORDS: usize = {scratch_words};

/// The bones that the clips move.
pub static SKELETON: ossicle::Skeleton<'static> = match ossicle::Skeleton::new(&PARENTS, &REST) {{
    Ok(skeleton) => skeleton.with_names(&BONE_NAMES),
    Err(_) => panic!(\"PARENTS is not a hierarchy\"),
}};

/// Each clip's name and bytes.
pub static CLIPS: [(&str, &[u8]); {clip_count}] = [
"
        )?;
        for (number, (name, _)) in clips.iter().enumerate() {
            writeln!(out, "    (\"{}\", &CLIP_{number}),", name.escape_default())?;
        }
        writeln!(out, "];\n\nstatic BONE_NAMES: [&[u8]; BONE_COUNT] = [")?;
        for name in bone_names {
            writeln!(out, "    b\"{}\",", name_to_bytes(name).escape_ascii())?;
        }
        writeln!(out, "];\n\nstatic PARENTS: [u16; BONE_COUNT] = [")?;
        write_elements(out, parents)?;
        writeln!(
            out,
            "];\n\nstatic REST: [ossicle::Transform; BONE_COUNT] = ["
        )?;
        for [rotation, translation, scale] in rest.iter().map(bits) {
            writeln!(
                out,
                "    ossicle::Transform::from_bits({rotation:?}, {translation:?}, {scale:?}),"
            )?;
        }
        for (number, (_, file)) in clips.iter().enumerate() {
            writeln!(out, "];\n\nstatic CLIP_{number}: [u8; {}] = [", file.len())?;
            write_elements(out, file)?;
        }
        writeln!(out, "];")
    }
}
