//! A clip's bone headers, decoded once into scratch, so that a sample touches nothing but keys.

use super::layout::{BoneLayout, Bones, Layout};
use super::storage::{Storage, Track};
use super::track::{self, VectorTrack};
use crate::{Position, Saturation, Transform, Visibility};
use bytemuck::{Pod, Zeroable};
use core::mem;

/// What does not move, and a list for each kind of track.
#[derive(Debug)]
pub(super) struct Plan<'s> {
    stills: &'s mut [Still],
    rotations: &'s mut [Plain],
    translations: &'s mut [Ranged],
    scales: &'s mut [Ranged],
    visibility: &'s mut [Plain],
    still_saturation: Saturation,
}

/// The channels that have no track, of the bone `target` of a pose.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Still {
    target: u32,
    transform: Transform,
}

/// A rotation or visibility track.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Plain {
    target: u32,
    track: Track,
}

/// A translation or scale track.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Ranged {
    target: u32,
    track: VectorTrack,
}

impl<'s> Plan<'s> {
    /// The words of scratch that a plan of `clip` takes.
    pub(super) fn scratch_len(clip: &Layout) -> usize {
        let tracks = &clip.tracks;
        words_for::<Still>(clip.bone_count)
            .saturating_add(words_for::<Plain>(tracks.rotation + tracks.visibility))
            .saturating_add(words_for::<Ranged>(tracks.translation + tracks.scale))
    }

    /// Takes its room from the front of `scratch`, if there is enough. It is yet to be filled.
    pub(super) fn take(clip: &Layout, scratch: &mut &'s mut [u32]) -> Option<Self> {
        Some(Self {
            stills: take(scratch, clip.bone_count)?,
            rotations: take(scratch, clip.tracks.rotation)?,
            translations: take(scratch, clip.tracks.translation)?,
            scales: take(scratch, clip.tracks.scale)?,
            visibility: take(scratch, clip.tracks.visibility)?,
            still_saturation: Saturation::InRange,
        })
    }

    pub(super) fn fill<S: Storage>(
        &mut self,
        storage: &mut S,
        clip: &Layout,
        is_bound: bool,
    ) -> Result<(), S::Error> {
        let (mut stills, mut rotations) = (self.stills.iter_mut(), self.rotations.iter_mut());
        let (mut translations, mut scales) = (self.translations.iter_mut(), self.scales.iter_mut());
        let mut visibility = self.visibility.iter_mut();
        let mut bones = Bones::new(clip);
        while let Some(bone) = bones.next(storage, clip)? {
            let target = bone.target(is_bound);
            let plain = |track| Plain { target, track };
            let ranged = |track| Ranged { target, track };
            let transform = bone.still(&mut self.still_saturation);
            push(&mut stills, Some(Still { target, transform }));
            push(&mut rotations, bone.rotations.map(plain));
            push(&mut translations, bone.translation_track().map(ranged));
            push(&mut scales, bone.scale_track().map(ranged));
            push(&mut visibility, bone.visibility.map(plain));
        }
        Ok(())
    }

    pub(super) fn sample<S: Storage>(
        &self,
        storage: &mut S,
        at: Position,
        pose: &mut [Transform],
    ) -> Result<Saturation, S::Error> {
        let mut saturation = self.still_saturation;
        for Still { target, transform } in &*self.stills {
            if let Some(bone) = pose.get_mut(*target as usize) {
                *bone = *transform;
            }
        }
        for Plain { target, track } in &*self.rotations {
            if let Some(bone) = pose.get_mut(*target as usize) {
                bone.rotation = track.rotation(storage, at)?;
            }
        }
        for Ranged { target, track } in &*self.translations {
            if let Some(bone) = pose.get_mut(*target as usize) {
                saturation |= track.sample(storage, at, &mut bone.translation)?;
            }
        }
        for Ranged { target, track } in &*self.scales {
            if let Some(bone) = pose.get_mut(*target as usize) {
                saturation |= track.sample(storage, at, &mut bone.scale)?;
            }
        }
        Ok(saturation)
    }

    /// Writes the bones that have a visibility track.
    pub(super) fn visibility<S: Storage>(
        &self,
        storage: &mut S,
        frame: u32,
        bones: &mut [Visibility],
    ) -> Result<(), S::Error> {
        for Plain { target, track } in &*self.visibility {
            if let Some(bone) = bones.get_mut(*target as usize) {
                *bone = track.visibility(storage, frame)?;
            }
        }
        Ok(())
    }
}

impl BoneLayout {
    /// The bone of a pose that this one moves.
    pub(super) fn target(&self, is_bound: bool) -> u32 {
        if is_bound { self.index } else { self.place }
    }

    /// The channels that have no track. The others are left as the identity has them.
    pub(super) fn still(&self, saturation: &mut Saturation) -> Transform {
        let mut still = Transform::IDENTITY;
        if let Some(key) = &self.default_rotation {
            still.rotation = track::rotation(key);
        }
        if self.translations.is_none() {
            still.translation = self.translation_range.narrow_offset(saturation);
        }
        if self.scales.is_none() {
            still.scale = self.scale_range.narrow_offset(saturation);
        }
        still
    }

    pub(super) fn translation_track(&self) -> Option<VectorTrack> {
        Some(VectorTrack::new(self.translations?, self.translation_range))
    }

    pub(super) fn scale_track(&self) -> Option<VectorTrack> {
        Some(VectorTrack::new(self.scales?, self.scale_range))
    }
}

pub(super) fn words_for<T>(count: u32) -> usize {
    (count as usize).saturating_mul(size_of::<T>() / size_of::<u32>())
}

/// Splits room for `count` values from the front of `scratch`.
pub(super) fn take<'s, T: Pod>(scratch: &mut &'s mut [u32], count: u32) -> Option<&'s mut [T]> {
    let (taken, rest) = mem::take(scratch).split_at_mut_checked(words_for::<T>(count))?;
    *scratch = rest;
    bytemuck::try_cast_slice_mut(taken).ok()
}

fn push<T>(slots: &mut core::slice::IterMut<'_, T>, entry: Option<T>) {
    if let Some(entry) = entry
        && let Some(slot) = slots.next()
    {
        *slot = entry;
    }
}
