//! Clips and their skeleton as constants, for a program to carry in flash.

mod c;
mod rust;

use crate::document::Takes;
use crate::error::{Cause, Within, ensure};
use crate::{Document, Result};
use ossicle::{Animation, Saturation, Skeleton, Transform, any};
use std::fmt;

/// A pointer or a length on the 32-bit chips that the sizes are told for.
const WORD_BYTES: usize = 4;

/// A skeleton and clips that are known to play together through [`ossicle::any`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constants {
    /// Each bone's parent, or [`Skeleton::NO_PARENT`].
    pub parents: Vec<u16>,
    /// Each bone's rest transform.
    pub rest: Vec<Transform>,
    /// Each bone's name.
    pub bone_names: Vec<String>,
    /// Each clip's name, and a file that holds it alone.
    pub clips: Vec<(String, Vec<u8>)>,
    /// The scratch with which every clip plays at full speed, in 32-bit words.
    pub scratch_words: usize,
}

impl Constants {
    /// Cuts `takes` and their skeleton out of `document`.
    pub fn new(document: &dyn Document, takes: &Takes) -> Result<Self> {
        takes.check_limits()?;
        let (rig, files) = document.extract(takes)?;
        let (bones, names) = (rig.bones(), takes.list.iter().map(|take| take.name.clone()));
        ensure!(!bones.is_empty(), Cause::NoBones);
        crate::limits::BONES.check(bones.len() as u64)?;
        let (rest, saturation): (Vec<_>, Vec<_>) = bones
            .iter()
            .map(|bone| bone.rest.to_wide().narrow())
            .unzip();
        ensure!(
            !saturation.contains(&Saturation::Saturated),
            Cause::PastFixedPoint
        );
        let parents: Vec<_> = bones
            .iter()
            .map(|bone| {
                bone.parent
                    .map_or(Skeleton::NO_PARENT, |parent| parent as u16)
            })
            .collect();
        let skeleton = Skeleton::new(&parents, &rest)?;
        let mut scratch_words = 0;
        for (name, file) in names.clone().zip(&files) {
            let clip = any::File::parse(file).and_then(|file| file.clip(0)?.bind(skeleton));
            scratch_words = scratch_words.max(clip.within(name)?.scratch_len());
        }
        Ok(Self {
            parents,
            rest,
            bone_names: bones.iter().map(|bone| bone.name.clone()).collect(),
            clips: names.zip(files).collect(),
            scratch_words,
        })
    }

    /// A Rust module's source. It needs only the `ossicle` crate.
    pub fn to_rust(&self) -> String {
        rust::Source(self).to_string()
    }

    /// A C header that needs no other of ours. Its names start with `name`, made an identifier.
    pub fn to_c(&self, name: &str) -> String {
        c::Source::new(self, name).to_string()
    }

    /// The size of the constants on a 32-bit chip, names included.
    pub fn flash_bytes(&self) -> usize {
        let slice = |len: usize| len + 2 * WORD_BYTES;
        let names: usize = self.bone_names.iter().map(|name| slice(name.len())).sum();
        let clips: usize = self
            .clips
            .iter()
            .map(|(name, file)| slice(name.len()) + slice(file.len()))
            .sum();
        size_of_val(self.parents.as_slice()) + self.pose_bytes() + names + clips
    }

    /// The size of one pose.
    pub fn pose_bytes(&self) -> usize {
        size_of_val(self.rest.as_slice())
    }

    /// The size of the scratch, which is optional.
    pub fn scratch_bytes(&self) -> usize {
        self.scratch_words * size_of::<u32>()
    }
}

/// Writes `values` as the lines of an array, which both languages spell alike.
fn write_elements<T: fmt::Display>(out: &mut fmt::Formatter<'_>, values: &[T]) -> fmt::Result {
    const PER_LINE: usize = 18;
    values.chunks(PER_LINE).try_for_each(|line| {
        out.write_str("   ")?;
        line.iter().try_for_each(|value| write!(out, " {value},"))?;
        writeln!(out)
    })
}

/// A transform's rotation, translation and scale as raw integers.
fn bits(transform: &Transform) -> [Vec<i32>; 3] {
    [
        transform
            .rotation
            .map(|value| value.to_bits().into())
            .into(),
        transform.translation.map(|value| value.to_bits()).into(),
        transform.scale.map(|value| value.to_bits()).into(),
    ]
}
