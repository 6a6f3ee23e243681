//! A character as a C header.

use super::arrays::{bits, write_elements};
use super::names::Names;
use super::{Clip, Constants, Mesh};
use ossicle::Seam;
use ossicle::embedded::{Batch, Decoder, Influence, Triangle};
use ossicle::fixed::types::I16F16;
use std::fmt::{self, Write};

/// The structs that `ossicle.h` defines too, so that either header may come first or alone.
const TYPES: &str = include_str!("types.h");
/// In the order of their numbers in `ossicle_animation`.
const DECODERS: [&Decoder; 5] = [
    Decoder::FF7,
    Decoder::X8AN,
    Decoder::ALA,
    Decoder::ACL,
    Decoder::CIV_V0,
];

pub(super) struct Source<'a> {
    character: &'a Constants,
    prefix: String,
}

impl<'a> Source<'a> {
    pub(super) fn new(character: &'a Constants, name: &str) -> Self {
        let name = name
            .to_ascii_lowercase()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        // Names that start with `ossicle` are the library's.
        let is_usable =
            name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.starts_with("ossicle");
        Self {
            character,
            prefix: if is_usable {
                name
            } else {
                format!("character_{name}")
            },
        }
    }
}

impl fmt::Display for Source<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let character = self.character;
        let Constants {
            parents,
            rest,
            bone_names,
            clips,
            scratch_words,
            mesh,
            ..
        } = character;
        let (lower, upper, names) = (
            &self.prefix,
            self.prefix.to_ascii_uppercase(),
            Names::new(character),
        );
        let (bone_count, clip_count) = (parents.len(), clips.len());
        let (animator_words, psx_units) = (character.animator_words(), character.psx_units_bits());
        write!(
            out,
            "\
/* Written by `ossicle embed`. Include it in one source file. */
#ifndef {upper}_EMBEDDED_H
#define {upper}_EMBEDDED_H

#include <stddef.h>
#include <stdint.h>

{TYPES}
#define {upper}_BONE_COUNT {bone_count}
#define {upper}_CLIP_COUNT {clip_count}
/* The 32-bit words of memory for an animator. */
#define {upper}_ANIMATOR_WORDS {animator_words}
/* The 32-bit words of scratch with which a player plays every clip at full speed. */
#define {upper}_SCRATCH_WORDS {scratch_words}
/* The `units` that suit this character in the PlayStation's matrices. */
#define {upper}_PSX_UNITS {psx_units}

"
        )?;
        for (number, name) in names.clips.iter().enumerate() {
            writeln!(
                out,
                "#define {upper}_{name} (&{lower}_animations[{number}])"
            )?;
        }
        for (number, name) in names.bones.iter().enumerate() {
            writeln!(out, "#define {upper}_{name} {number}")?;
        }
        self.array(
            out,
            "char *const",
            "bone_names[]",
            bone_names.iter().map(|name| Literal(name)),
        )?;
        self.array(out, "uint16_t", "parents[]", parents.iter())?;
        let transforms = rest.iter().map(|transform| {
            let [rotation, translation, scale] = bits(transform).map(|values| integers(&values));
            format!("{{{{{rotation}}}, {{{translation}}}, {{{scale}}}}}")
        });
        self.array(out, "ossicle_transform", "rest[]", transforms)?;
        let (mut animations, mut files) = (Vec::new(), Vec::new());
        for (number, clip) in clips.iter().enumerate() {
            animations.push(self.write_clip(out, number, clip)?);
            files.push(format!(
                "{{{}, {lower}_clip_{number}, {}, {}}}",
                Literal(clip.name.as_bytes()),
                clip.file.len(),
                self.speed().to_bits()
            ));
        }
        self.array(out, "ossicle_animation", "animations[]", animations.iter())?;
        let ([up, forward], metre) = (
            character.directions().map(|axis| axis as u32),
            character.metre_bits(),
        );
        write!(
            out,
            "
static const ossicle_character {lower}_character = {{
    {lower}_parents, {lower}_rest, {bone_count}, {lower}_animations, {clip_count}, {scratch_words}, {up}, {forward}, {metre}}};

/* For a player, which must be given `speed` where the bytes store no rate. */
struct {lower}_clip {{
    const char *name;
    const uint8_t *bytes;
    size_t len;
    int32_t speed;
}};
"
        )?;
        self.array(
            out,
            &format!("struct {lower}_clip"),
            "clips[]",
            files.iter(),
        )?;
        mesh.iter()
            .try_for_each(|mesh| self.write_mesh(out, mesh))?;
        writeln!(out, "\n#endif")
    }
}

impl Source<'_> {
    /// Writes a clip's arrays, and returns its `ossicle_animation`.
    fn write_clip(
        &self,
        out: &mut fmt::Formatter<'_>,
        number: usize,
        clip: &Clip,
    ) -> Result<String, fmt::Error> {
        let file = self.array(
            out,
            "uint8_t",
            &format!("clip_{number}[]"),
            clip.file.iter(),
        )?;
        let index = self.array(
            out,
            "uint32_t",
            &format!("index_{number}[]"),
            clip.index.iter().map(|word| format!("{word}u")),
        )?;
        let events = clip
            .events
            .iter()
            .map(|event| format!("{{{}, {}}}", event.frame, event.code));
        let events = self.array(out, "ossicle_event", &format!("events_{number}[]"), events)?;
        let decoder = DECODERS
            .iter()
            .position(|decoder| decoder.name() == clip.decoder.name())
            .ok_or(fmt::Error)?;
        let (name, timeline) = (Literal(clip.name.as_bytes()), clip.timeline);
        let (rate, frames) = (timeline.rate.to_fixed().to_bits(), timeline.frame_count);
        let (is_open, mode) = (u8::from(timeline.seam == Seam::Open), u8::from(clip.loops));
        Ok(format!(
            "{{{rate}ull, {name}, {file}, {index}, {events}, {frames}, {is_open}, {mode}, {decoder}}}"
        ))
    }

    fn write_mesh(&self, out: &mut fmt::Formatter<'_>, mesh: &Mesh) -> fmt::Result {
        let three = |values: [i32; 3]| format!("{{{}}}", integers(&values));
        let triangle = |Triangle {
                            corners,
                            colors,
                            bone,
                        }: &_| {
            format!(
                "{{{}, {}, {bone}}}",
                three(corners.map(i32::from)),
                three(colors.map(i32::from))
            )
        };
        let batch = |Batch {
                         bone,
                         len,
                         fraction_bits,
                     }: &_| format!("{{{bone}, {len}, {fraction_bits}}}");
        let influence = |Influence {
                             position,
                             vertex,
                             weight,
                         }: &_| {
            format!("{{{}, {vertex}, {weight}}}", three(position.map(i32::from)))
        };
        let lists = [
            self.array(
                out,
                "ossicle_triangle",
                "triangles[]",
                mesh.triangles.iter().map(triangle),
            )?,
            self.array(
                out,
                "int16_t",
                "positions[][3]",
                mesh.positions.iter().map(|it| three(it.map(i32::from))),
            )?,
            self.array(
                out,
                "ossicle_batch",
                "batches[]",
                mesh.batches.iter().map(batch),
            )?,
            self.array(
                out,
                "ossicle_influence",
                "influences[]",
                mesh.influences.iter().map(influence),
            )?,
            self.array(
                out,
                "ossicle_batch",
                "influence_batches[]",
                mesh.influence_batches.iter().map(batch),
            )?,
        ];
        writeln!(
            out,
            "\n#define {}_VERTEX_COUNT {}",
            self.prefix.to_ascii_uppercase(),
            mesh.positions.len()
        )?;
        writeln!(out, "static const ossicle_mesh {}_mesh = {{", self.prefix)?;
        write_elements(out, lists)?;
        writeln!(out, "}};")
    }

    /// Writes an array, and returns its address and length. C has no empty ones.
    fn array(
        &self,
        out: &mut fmt::Formatter<'_>,
        element: &str,
        declarator: &str,
        values: impl ExactSizeIterator<Item = impl fmt::Display>,
    ) -> Result<String, fmt::Error> {
        let (prefix, len) = (&self.prefix, values.len());
        if len == 0 {
            return Ok("NULL, 0".into());
        }
        writeln!(out, "\nstatic const {element} {prefix}_{declarator} = {{")?;
        write_elements(out, values)?;
        writeln!(out, "}};")?;
        Ok(format!(
            "{prefix}_{}, {len}",
            declarator.split('[').next().unwrap_or_default()
        ))
    }

    /// The multiple of their format's usual rate at which the clips play.
    fn speed(&self) -> I16F16 {
        let rates = self
            .character
            .unusual_rate()
            .zip(self.character.format.fixed_rate());
        rates.map_or(I16F16::ONE, |(rate, usual)| {
            I16F16::saturating_from_num(rate.to_fixed().to_num::<f64>() / usual)
        })
    }
}

fn integers(values: &[i32]) -> String {
    // C reads -2147483648 as the negation of a number that does not fit.
    let literal = |&value: &i32| {
        if value == i32::MIN {
            "INT32_MIN".into()
        } else {
            value.to_string()
        }
    };
    values.iter().map(literal).collect::<Vec<_>>().join(", ")
}

/// A string literal. Octal escapes end after three digits, where hexadecimal ones run on.
struct Literal<'a>(&'a [u8]);

impl fmt::Display for Literal<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        self.0.iter().copied().try_for_each(|byte| match byte {
            // Two question marks could start a trigraph.
            b' '..=b'~' if !b"\"\\?".contains(&byte) => out.write_char(byte.into()),
            _ => write!(out, "\\{byte:03o}"),
        })?;
        out.write_char('"')
    }
}
