//! What every new clip must respect: ACL's split into segments, and the player's limits.

use super::{Fault, Segment};
use crate::{Cause, Error, Motion, Rig};
use alloc::vec::Vec;

/// The samples of a segment, in a clip long enough to have several.
const USUAL_SEGMENT_LEN: usize = 16;
/// Half the range of a wide sample, so that the extent between any two values fits too.
const LARGEST_VALUE: f64 = (1u64 << 37) as f64;

/// Empty segments that split `sample_count` samples as ACL does. Its decoder finds a sample's
/// segment by division and looks only at the neighbours, so no other split is safe.
pub(super) fn segments(sample_count: usize) -> Vec<Segment> {
    let count = match sample_count {
        ..32 => 1,
        _ => ((sample_count - 1) / USUAL_SEGMENT_LEN).max(2),
    };
    let (shortest, longer_count) = (sample_count / count, sample_count % count);
    let segment = |number| Segment {
        sample_count: (shortest + usize::from(number < longer_count)) as u32,
        ..Segment::default()
    };
    (0..count).map(segment).collect()
}

/// The mask of a segment that stores `samples`, counted from its start.
pub(super) fn key_mask(samples: impl Iterator<Item = usize>) -> u32 {
    samples.map(|sample| 1 << (31 - sample)).sum()
}

/// Checks that `motion` fits `rig`, and that a player can give its values back.
pub(super) fn check_motion(rig: &Rig, motion: &Motion) -> Result<(), Error> {
    motion.check(rig)?;
    if !(motion.rate as f32).is_normal() {
        return Err(Cause::BadRate.into());
    }
    if u16::try_from(motion.bone_count()).is_err() {
        return Err(Fault::TooManyBones(motion.bone_count()).into());
    }
    for (frame, pose) in motion.poses().enumerate() {
        let too_large = pose.iter().position(|transform| {
            transform
                .translation
                .abs()
                .max(transform.scale.abs())
                .max_element()
                > LARGEST_VALUE
        });
        if let Some(bone) = too_large {
            return Err(Error::from(Cause::ValueOutOfRange)
                .at_bone(bone)
                .at_frame(frame));
        }
    }
    Ok(())
}
