//! Reading a file clip by clip, as it numbers them: `info`, `verify`, `dump` and `diff`.

use crate::format::Format;
use anyhow::Result;
use ossicle::{Animation, Sample};
use serde::Serialize;
use std::io::Write;

/// A cursor over any format's clip.
pub type Cursor<'a> = dyn Sample<Error = ossicle::Error> + 'a;

/// Where `dump --raw` writes its rows.
pub type RawTable<'a> = csv::Writer<&'a mut dyn Write>;

/// One clip of a file.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ClipInfo {
    /// Its number in the file, empty slots counted.
    pub clip: usize,
    /// Its stored name, or its role such as "weapon". May be empty.
    pub name: String,
    /// Transforms in a pose.
    pub bones: usize,
    /// Whole frames.
    pub frames: u32,
    /// Frames a second.
    pub rate: f64,
    /// Its size in the file, unpacked.
    pub bytes: usize,
    /// What is unusual about it, a phrase each.
    pub oddities: Vec<String>,
}

/// The result of encoding a file again from its decoded values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// How many clips were decoded.
    pub clips: usize,
    /// The numbers of the clips whose bytes came out different.
    pub differing_clips: Vec<usize>,
    /// The first byte at which the whole file came out different.
    pub first_difference: Option<usize>,
}

/// Reading a file clip by clip.
pub trait Inspect {
    /// The kind of file.
    fn format(&self) -> Format;

    /// Its clips in order, without the empty slots. It does not visit frames that need not be.
    fn clips(&self) -> Result<Vec<ClipInfo>>;

    /// What is unusual about the file or how it was opened, a phrase each.
    fn oddities(&self) -> Vec<String>;

    /// What had to be guessed in order to decode the clips.
    fn guess(&self) -> Option<String> {
        None
    }

    /// Lends `visit` a cursor over `clip`, with the bones that the clip itself numbers.
    fn play(&self, clip: usize, visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>)
    -> Result<()>;

    /// The header of [`write_raw`](Self::write_raw)'s rows.
    fn raw_columns(&self) -> &'static [&'static str];

    /// Writes the stored integers of `clip`.
    fn write_raw(&self, clip: usize, table: &mut RawTable<'_>) -> Result<()>;

    /// Decodes to values, encodes those, and compares each clip and the whole file.
    fn verify(&self) -> Result<Verdict>;
}

impl Verdict {
    /// The offset of the first byte that differs, or at which the shorter one ends.
    pub(crate) fn compare(original: &[u8], rebuilt: &[u8]) -> Option<usize> {
        (original != rebuilt).then(|| {
            original
                .iter()
                .zip(rebuilt)
                .take_while(|(a, b)| a == b)
                .count()
        })
    }
}

/// Lends `visit` a cursor over `clip` that has all the scratch it wants.
pub(crate) fn play<T>(
    clip: impl Animation,
    visit: impl FnOnce(&mut Cursor<'_>) -> Result<T>,
) -> Result<T> {
    crate::limits::BONES.check(clip.bone_count() as u64)?;
    let mut scratch = vec![0; clip.scratch_len()];
    visit(&mut clip.cursor(&mut scratch)?)
}
