//! Checks that a clip fits a skeleton, and says where each of its bones goes in a pose.

use super::Fault;
use super::chunk::Span;
use super::layout::{BoneLayout, Bones, Layout};
use super::storage::Storage;
use crate::{Skeleton, Transform};

/// Model bones are ticked off this many at a time, to find repeats with little stack.
const BONES_PER_PASS: usize = 512;

/// A skeleton that a clip has been found to fit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binding<'a> {
    pub(super) rest: &'a [Transform],
    /// The clip moves every bone from this one on. That is bone 1 in the games' files.
    pub(super) first_of_moved_tail: usize,
}

impl<'a> Binding<'a> {
    pub(super) fn new<S: Storage>(
        storage: &mut S,
        clip: &Layout,
        skeleton: &Skeleton<'a>,
    ) -> Result<Self, S::Error> {
        let (mut bones, mut lowest, mut is_ascending) = (Bones::new(clip), usize::MAX, true);
        let mut previous = None;
        while let Some(bone) = bones.next(storage, clip)? {
            check_bone(storage, &bone, skeleton)?;
            lowest = lowest.min(bone.index as usize);
            is_ascending &= previous.replace(bone.index) < Some(bone.index);
        }
        let bone_count = skeleton.bone_count();
        if !is_ascending {
            for pass in 0..bone_count.div_ceil(BONES_PER_PASS) {
                check_repeats(storage, clip, pass)?;
            }
        }
        let moves_tail = bone_count.checked_sub(lowest) == Some(clip.bone_count as usize);
        Ok(Self {
            rest: skeleton.rest(),
            first_of_moved_tail: if moves_tail { lowest } else { bone_count },
        })
    }
}

fn check_bone<S: Storage>(
    storage: &mut S,
    layout: &BoneLayout,
    skeleton: &Skeleton<'_>,
) -> Result<(), S::Error> {
    let (bone, index) = (layout.place, layout.index);
    if index as usize >= skeleton.bone_count() {
        return Err(layout
            .span
            .fault(Fault::BoneNotInModel { bone, index })
            .into());
    }
    let name = skeleton.name(index as usize);
    if !name.is_empty() && !spells(storage, &layout.name, name)? {
        return Err(layout
            .name
            .fault(Fault::NameMismatch { bone, index })
            .into());
    }
    Ok(())
}

/// Whether `stored` is `name` and a NUL, in any letter case.
fn spells<S: Storage>(storage: &mut S, stored: &Span, name: &[u8]) -> Result<bool, S::Error> {
    for (offset, expected) in (stored.start..stored.end).zip(name.iter().chain(&[0])) {
        if !storage
            .array::<1>(offset)?
            .eq_ignore_ascii_case(&[*expected])
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn check_repeats<S: Storage>(storage: &mut S, clip: &Layout, pass: usize) -> Result<(), S::Error> {
    let (mut bones, mut moved) = (Bones::new(clip), [0_u8; BONES_PER_PASS / 8]);
    while let Some(layout) = bones.next(storage, clip)? {
        let (bone, index) = (layout.place, layout.index);
        let place = (index as usize).wrapping_sub(pass * BONES_PER_PASS);
        if let Some(byte) = moved.get_mut(place / 8) {
            let bit = 1 << (place % 8);
            if *byte & bit != 0 {
                return Err(layout
                    .span
                    .fault(Fault::BoneMovedTwice { bone, index })
                    .into());
            }
            *byte |= bit;
        }
    }
    Ok(())
}
