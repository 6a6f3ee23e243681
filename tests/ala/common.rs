//! What several groups of tests need.

use ossicle::ala::{Clip, Version};
use ossicle::{Animation, Position, Sample, Saturation, Transform, Visibility, WideTransform};
use ossicle_encoders::{Axes, Character, ala as encoder, demo};
use std::fmt::Debug;

pub const VERSIONS: [Version; 2] = [Version::One, Version::Two];
pub const HALF: u32 = 1 << 31;

/// Everything that a cursor says about one position.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub narrow: Vec<Transform>,
    pub saturation: Saturation,
    pub wide: Vec<WideTransform>,
    pub wide_saturation: Saturation,
    pub shown: Vec<Visibility>,
}

pub fn try_snapshot<S: Sample>(cursor: &mut S, at: Position) -> Result<Snapshot, S::Error> {
    // No clip gives these, so a bone that is not written shows.
    let stale = Transform::from_bits([77; 4], [77; 3], [77; 3]);
    let mut narrow = vec![stale; cursor.bone_count()];
    let mut wide = vec![stale.into(); narrow.len()];
    let mut shown = vec![Visibility::Hidden; narrow.len()];
    cursor.visibility(at, &mut shown)?;
    Ok(Snapshot {
        saturation: cursor.sample(at, &mut narrow)?,
        wide_saturation: cursor.sample_wide(at, &mut wide)?,
        narrow,
        wide,
        shown,
    })
}

pub fn snapshot<S: Sample<Error: Debug>>(cursor: &mut S, at: Position) -> Snapshot {
    try_snapshot(cursor, at).unwrap()
}

/// Samples with dirty scratch, with too little and with none, which must all agree.
pub fn sample(clip: impl Animation, at: Position) -> Snapshot {
    let mut scratch = vec![u32::MAX; clip.scratch_len()];
    let planned = snapshot(&mut clip.cursor(&mut scratch).unwrap(), at);
    for len in [0, scratch.len().saturating_sub(1)] {
        assert_eq!(
            snapshot(&mut clip.cursor(&mut scratch[..len]).unwrap(), at),
            planned
        );
    }
    planned
}

pub fn decode(file: &[u8]) -> encoder::Clip {
    encoder::Clip::decode(Clip::parse(file).unwrap())
}

pub fn robot() -> Character {
    demo::scene(&Axes::ALA, 15.0)
}
