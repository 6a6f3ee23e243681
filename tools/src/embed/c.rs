//! A character as a C header.

use super::{Constants, bits, write_elements};
use ossicle_encoders::name_to_bytes;
use std::fmt::{self, Write};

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
        let Constants {
            parents,
            rest,
            bone_names,
            clips,
            scratch_words,
            ..
        } = self.character;
        let (lower, upper) = (&self.prefix, self.prefix.to_ascii_uppercase());
        let (bone_count, clip_count) = (parents.len(), clips.len());
        write!(
            out,
            "\
/* Written by `ossicle embed`. Include it in one source file. */
#ifndef {upper}_EMBEDDED_H
#define {upper}_EMBEDDED_H

#include <stddef.h>
#include <stdint.h>

#ifndef OSSICLE_TRANSFORM_DEFINED
#define OSSICLE_TRANSFORM_DEFINED
typedef struct ossicle_transform {{
    int16_t rotation[4];
    int32_t translation[3];
    int32_t scale[3];
}} ossicle_transform;
#endif

#define {upper}_BONE_COUNT {bone_count}
#define {upper}_CLIP_COUNT {clip_count}
/* The 32-bit words of scratch with which every clip plays at full speed. */
#define {upper}_SCRATCH_WORDS {scratch_words}

static const char *const {lower}_bone_names[{upper}_BONE_COUNT] = {{
"
        )?;
        for name in bone_names {
            writeln!(out, "    {},", Literal(name))?;
        }
        writeln!(
            out,
            "}};\n\nstatic const uint16_t {lower}_parents[{upper}_BONE_COUNT] = {{"
        )?;
        write_elements(out, parents)?;
        writeln!(
            out,
            "}};\n\nstatic const ossicle_transform {lower}_rest[{upper}_BONE_COUNT] = {{"
        )?;
        for transform in rest {
            let [rotation, translation, scale] = bits(transform).map(|values| integers(&values));
            writeln!(
                out,
                "    {{{{{rotation}}}, {{{translation}}}, {{{scale}}}}},"
            )?;
        }
        for (number, (_, file)) in clips.iter().enumerate() {
            writeln!(
                out,
                "}};\n\nstatic const uint8_t {lower}_clip_{number}[{}] = {{",
                file.len()
            )?;
            write_elements(out, file)?;
        }
        writeln!(out, "}};\n\nstatic const struct {lower}_clip {{")?;
        writeln!(
            out,
            "    const char *name;\n    const uint8_t *bytes;\n    size_t len;"
        )?;
        writeln!(out, "}} {lower}_clips[{upper}_CLIP_COUNT] = {{")?;
        for (number, (name, file)) in clips.iter().enumerate() {
            writeln!(
                out,
                "    {{{}, {lower}_clip_{number}, {}}},",
                Literal(name),
                file.len()
            )?;
        }
        writeln!(out, "}};\n\n#endif")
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
struct Literal<'a>(&'a str);

impl fmt::Display for Literal<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        name_to_bytes(self.0)
            .into_iter()
            .try_for_each(|byte| match byte {
                // Two question marks could start a trigraph.
                b' '..=b'~' if !b"\"\\?".contains(&byte) => out.write_char(byte.into()),
                _ => write!(out, "\\{byte:03o}"),
            })?;
        out.write_char('"')
    }
}
