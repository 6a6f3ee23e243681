//! Dense poses at an even rate.

use super::editing::Origins;
use super::{Rig, Trs};
use crate::{Cause, Error};
use alloc::{string::String, vec, vec::Vec};
use ossicle::{Position, Sample, Seam, Visibility, WideTransform};

/// Every bone's local transform and visibility on every frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// May be empty.
    pub name: String,
    /// Frames a second.
    pub rate: f64,
    /// How it loops, or `None` if it plays once.
    pub seam: Option<Seam>,
    pub(super) bone_count: usize,
    pub(super) frame_count: usize,
    pub(super) transforms: Vec<Trs>,
    pub(super) visibility: Vec<Visibility>,
    pub(super) origins: Origins,
}

impl Motion {
    /// Calls `transform(frame, bone)` for every frame and bone. It plays once, and its visibility
    /// is untracked.
    pub fn from_fn(
        rate: f64,
        frame_count: usize,
        bone_count: usize,
        mut transform: impl FnMut(usize, usize) -> Trs,
    ) -> Self {
        let len = frame_count * bone_count;
        Self {
            name: String::new(),
            rate,
            seam: None,
            bone_count,
            frame_count,
            transforms: (0..len)
                .map(|index| transform(index / bone_count, index % bone_count))
                .collect(),
            visibility: vec![Visibility::Untracked; len],
            origins: Origins::default(),
        }
    }

    /// Decodes every whole frame as wide samples. It takes 97 bytes for each bone on each frame, so
    /// look at the length of a stranger's clip first.
    ///
    /// # Errors
    /// The cursor's.
    pub fn decode<S: Sample>(mut cursor: S) -> Result<Self, S::Error> {
        let timeline = cursor.timeline();
        let rate = timeline.rate.to_fixed().to_num();
        let mut pose = vec![WideTransform::IDENTITY; cursor.bone_count()];
        let mut motion = Self::from_fn(rate, timeline.frame_count as usize, pose.len(), |_, _| {
            Trs::IDENTITY
        });
        for frame in 0..motion.frame_count {
            let at = Position::at_frame(frame as u32);
            cursor.sample_wide(at, &mut pose)?;
            cursor.visibility(at, motion.visibility_mut(frame))?;
            for (transform, &wide) in motion.pose_mut(frame).iter_mut().zip(&pose) {
                *transform = wide.into();
            }
        }
        Ok(motion)
    }

    /// The same motion under a name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..self
        }
    }

    /// The number of bones.
    pub fn bone_count(&self) -> usize {
        self.bone_count
    }

    /// The number of frames.
    pub fn frame_count(&self) -> usize {
        self.frame_count
    }

    /// The transforms of `frame`. Panics past the last frame, as the next three do.
    pub fn pose(&self, frame: usize) -> &[Trs] {
        &self.transforms[frame * self.bone_count..][..self.bone_count]
    }

    /// The transforms of `frame`, to change.
    pub fn pose_mut(&mut self, frame: usize) -> &mut [Trs] {
        &mut self.transforms[frame * self.bone_count..][..self.bone_count]
    }

    /// The visibility of each bone on `frame`.
    pub fn visibility(&self, frame: usize) -> &[Visibility] {
        &self.visibility[frame * self.bone_count..][..self.bone_count]
    }

    /// The visibility of each bone on `frame`, to change.
    pub fn visibility_mut(&mut self, frame: usize) -> &mut [Visibility] {
        &mut self.visibility[frame * self.bone_count..][..self.bone_count]
    }

    /// Every frame's transforms, in order.
    pub fn poses(&self) -> impl ExactSizeIterator<Item = &[Trs]> + Clone {
        (0..self.frame_count).map(|frame| self.pose(frame))
    }

    /// One bone's transform on every frame.
    pub fn track(&self, bone: usize) -> impl ExactSizeIterator<Item = Trs> + Clone {
        self.poses().map(move |pose| pose[bone])
    }

    /// Whether any bone is hidden on any frame.
    pub(crate) fn hides_bones(&self) -> bool {
        self.visibility.contains(&Visibility::Hidden)
    }

    /// Checks what every encoder needs: frames, a rate, finite values and the bones of `rig`.
    ///
    /// # Errors
    /// [`Cause::NoFrames`], [`Cause::BadRate`], [`Cause::BoneCountMismatch`] or [`Cause::NotFinite`].
    pub fn check(&self, rig: &Rig) -> Result<(), Error> {
        if self.frame_count == 0 {
            return Err(Cause::NoFrames.into());
        }
        if !(self.rate.is_finite() && self.rate > 0.0) {
            return Err(Cause::BadRate.into());
        }
        if self.bone_count != rig.bone_count() {
            return Err(Cause::BoneCountMismatch(self.bone_count, rig.bone_count()).into());
        }
        match self
            .transforms
            .iter()
            .position(|transform| !transform.is_finite())
        {
            Some(index) => Err(Error::from(Cause::NotFinite)
                .at_bone(index % self.bone_count)
                .at_frame(index / self.bone_count)),
            None => Ok(()),
        }
    }
}
