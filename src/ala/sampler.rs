//! Samples a clip from any storage, with a plan or straight from its chunks.

use super::binding::Binding;
use super::layout::{BoneLayout, Bones, Layout};
use super::plan::Plan;
use super::storage::Storage;
use super::track;
use crate::{Position, Sample, Saturation, Timeline, Transform, Visibility, WideTransform, pose};

/// All of a `Cursor` or a `Stream`.
#[derive(Debug)]
pub(super) struct Sampler<'a, 's, S> {
    pub(super) storage: S,
    pub(super) clip: Layout,
    pub(super) binding: Option<Binding<'a>>,
    pub(super) plan: Option<Plan<'s>>,
}

impl<S: Storage> Sampler<'_, '_, S> {
    /// Fills the plan, if there is one, for the present binding.
    pub(super) fn planned(mut self) -> Result<Self, S::Error> {
        if let Some(plan) = &mut self.plan {
            plan.fill(&mut self.storage, &self.clip, self.binding.is_some())?;
        }
        Ok(self)
    }

    fn hold(&self, at: Position) -> Position {
        at.min(Position::at_frame(self.clip.frame_count.saturating_sub(1)))
    }

    /// The bones of `pose`, with those that the clip does not move at rest.
    fn at_rest<'p, T: From<Transform>>(&self, pose: &'p mut [T]) -> Result<&'p mut [T], S::Error> {
        let pose = pose::bones(pose, self.bone_count())?;
        if let Some(binding) = &self.binding {
            let bones = pose.iter_mut().zip(binding.rest);
            for (bone, &rest) in bones.take(binding.first_of_moved_tail) {
                *bone = rest.into();
            }
        }
        Ok(pose)
    }

    /// Reads every bone's chunks again, and has `write` fill its place in `pose`.
    #[inline(never)]
    fn for_each_bone<T>(
        &mut self,
        pose: &mut [T],
        mut write: impl FnMut(&mut S, &BoneLayout, &mut T) -> Result<Saturation, S::Error>,
    ) -> Result<Saturation, S::Error> {
        let (mut bones, mut saturation) = (Bones::new(&self.clip), Saturation::InRange);
        while let Some(bone) = &bones.next(&mut self.storage, &self.clip)? {
            if let Some(place) = pose.get_mut(bone.target(self.binding.is_some()) as usize) {
                saturation |= write(&mut self.storage, bone, place)?;
            }
        }
        Ok(saturation)
    }
}

impl<S: Storage> Sample for Sampler<'_, '_, S> {
    type Error = S::Error;

    fn bone_count(&self) -> usize {
        (self.binding).map_or(self.clip.bone_count as usize, |binding| binding.rest.len())
    }

    fn timeline(&self) -> Timeline {
        self.clip.timeline()
    }

    fn missing_scratch(&self) -> Option<usize> {
        (self.plan.is_none()).then(|| Plan::scratch_len(self.clip.bone_count, &self.clip.tracks))
    }

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, S::Error> {
        let (at, pose) = (self.hold(at), self.at_rest(pose)?);
        match &self.plan {
            Some(plan) => plan.sample(&mut self.storage, at, pose),
            None => self.for_each_bone(pose, |storage, bone, place| {
                narrow(storage, bone, at, place)
            }),
        }
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, S::Error> {
        let (at, pose) = (self.hold(at), self.at_rest(pose)?);
        self.for_each_bone(pose, |storage, bone, place| wide(storage, bone, at, place))
    }

    fn visibility(&mut self, at: Position, bones: &mut [Visibility]) -> Result<(), S::Error> {
        let (frame, bones) = (
            self.hold(at).frame(),
            pose::bones(bones, self.bone_count())?,
        );
        bones.fill(Visibility::Untracked);
        if let Some(plan) = &self.plan {
            return plan.visibility(&mut self.storage, frame, bones);
        }
        if self.clip.tracks.visibility != 0 {
            self.for_each_bone(bones, |storage, bone, place| {
                if let Some(track) = &bone.visibility {
                    *place = track.visibility(storage, frame)?;
                }
                Ok(Saturation::InRange)
            })?;
        }
        Ok(())
    }
}

fn narrow<S: Storage>(
    storage: &mut S,
    bone: &BoneLayout,
    at: Position,
    transform: &mut Transform,
) -> Result<Saturation, S::Error> {
    let mut saturation = Saturation::InRange;
    *transform = bone.still(&mut saturation);
    if let Some(track) = &bone.rotations {
        transform.rotation = track.rotation(storage, at)?;
    }
    if let Some(track) = bone.translation_track() {
        saturation |= track.sample(storage, at, &mut transform.translation)?;
    }
    if let Some(track) = bone.scale_track() {
        saturation |= track.sample(storage, at, &mut transform.scale)?;
    }
    Ok(saturation)
}

fn wide<S: Storage>(
    storage: &mut S,
    bone: &BoneLayout,
    at: Position,
    transform: &mut WideTransform,
) -> Result<Saturation, S::Error> {
    let mut saturation = Saturation::InRange;
    transform.rotation = match &bone.rotations {
        Some(track) => track.wide_rotation(storage, at)?,
        None => track::wide_rotation(&bone.default_rotation.unwrap_or_default()),
    };
    for (vector, track, range) in [
        (
            &mut transform.translation,
            &bone.translations,
            &bone.translation_range,
        ),
        (&mut transform.scale, &bone.scales, &bone.scale_range),
    ] {
        *vector = match track {
            Some(track) => track.wide_vector(storage, range, at, &mut saturation)?,
            None => range.wide_offset(&mut saturation),
        };
    }
    Ok(saturation)
}

/// Writes the methods of [`Sample`] for a tuple struct around a [`Sampler`].
macro_rules! forward_sample {
    () => {
        fn bone_count(&self) -> usize {
            self.0.bone_count()
        }

        fn timeline(&self) -> $crate::Timeline {
            self.0.timeline()
        }

        fn missing_scratch(&self) -> Option<usize> {
            self.0.missing_scratch()
        }

        fn sample(
            &mut self,
            at: $crate::Position,
            pose: &mut [$crate::Transform],
        ) -> Result<$crate::Saturation, Self::Error> {
            self.0.sample(at, pose)
        }

        fn sample_wide(
            &mut self,
            at: $crate::Position,
            pose: &mut [$crate::WideTransform],
        ) -> Result<$crate::Saturation, Self::Error> {
            self.0.sample_wide(at, pose)
        }

        fn visibility(
            &mut self,
            at: $crate::Position,
            bones: &mut [$crate::Visibility],
        ) -> Result<(), Self::Error> {
            self.0.visibility(at, bones)
        }
    };
}

pub(super) use forward_sample;
