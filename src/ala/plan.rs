//! A clip's bone headers, decoded once into scratch, so that a sample touches nothing but keys.

use super::layout::{BoneLayout, Bones, Layout, TrackCounts};
use super::storage::{Storage, Track};
use super::track::{self, VectorTrack};
use crate::scratch::{take, words_for};
use crate::{Position, Saturation, Transform, Visibility};
use bytemuck::{Pod, Zeroable};

/// What does not move, and a list for each kind of track.
#[derive(Debug)]
pub(super) struct Plan<'s> {
    stills: &'s mut [Still],
    pub(super) rotations: &'s mut [Plain],
    pub(super) translations: &'s mut [Ranged],
    pub(super) scales: &'s mut [Ranged],
    pub(super) visibility: &'s mut [Plain],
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
pub(super) struct Plain {
    pub(super) target: u32,
    pub(super) track: Track,
}

/// A translation or scale track.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Ranged {
    pub(super) target: u32,
    pub(super) track: VectorTrack,
}

impl<'s> Plan<'s> {
    /// The words of scratch that a plan of so many bones and tracks takes.
    pub(super) fn scratch_len(bone_count: u32, tracks: &TrackCounts) -> usize {
        words_for::<Still>(bone_count as usize)
            .saturating_add(words_for::<Plain>(
                tracks.rotation.saturating_add(tracks.visibility) as usize,
            ))
            .saturating_add(words_for::<Ranged>(
                tracks.translation.saturating_add(tracks.scale) as usize,
            ))
    }

    /// Takes its room from the front of `scratch`, if there is enough, with whatever that holds.
    #[inline]
    pub(super) fn take(
        bone_count: u32,
        tracks: &TrackCounts,
        scratch: &mut &'s mut [u32],
    ) -> Option<Self> {
        Some(Self {
            stills: take(scratch, bone_count as usize)?,
            rotations: take(scratch, tracks.rotation as usize)?,
            translations: take(scratch, tracks.translation as usize)?,
            scales: take(scratch, tracks.scale as usize)?,
            visibility: take(scratch, tracks.visibility as usize)?,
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

fn push<T>(slots: &mut core::slice::IterMut<'_, T>, entry: Option<T>) {
    if let Some(entry) = entry
        && let Some(slot) = slots.next()
    {
        *slot = entry;
    }
}
