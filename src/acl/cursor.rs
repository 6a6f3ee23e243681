//! One playback of a clip in memory.

use super::Clip;
use super::decode::{BadFloat, Playhead, Precision, Window};
use crate::{Error, Position, Sample, Saturation, Timeline, Transform, WideTransform, pose};
use core::slice;

/// Samples a [`Clip`]. Poses are the same, bit for bit, with scratch and without.
///
/// Without scratch, every position costs about the same. With it, a position between the same two
/// keys as the last costs one blend, and one between the next two a key's decoding more. Wide
/// samples and single bones do not use the scratch.
///
/// Sampling fails with [`Fault::BadFloat`](super::Fault::BadFloat) at a key that is stored as floats
/// and is not finite, or holds a rotation with a component of 2 or more. On a whole frame a cursor
/// with scratch reads the next key too, so it meets such a key one frame earlier.
#[derive(Debug)]
pub struct Cursor<'a, 's> {
    clip: Clip<'a>,
    playhead: Playhead<'s>,
}

impl<'a, 's> Cursor<'a, 's> {
    #[inline(always)] // Built in place, it takes 300 bytes less of the stack.
    pub(super) fn new(clip: &Clip<'a>, scratch: &'s mut [u32]) -> Self {
        let playhead = Playhead::new(&clip.tables, &clip.defaults, scratch);
        Self {
            clip: *clip,
            playhead,
        }
    }

    /// The transform of one `bone` at `at`, as [`sample`](Sample::sample) gives it. The other bones
    /// are counted, but not decoded.
    ///
    /// # Errors
    /// [`Error::NoSuchBone`], or as for [`sample`](Sample::sample).
    pub fn sample_bone(
        &mut self,
        at: Position,
        bone: usize,
    ) -> Result<(Transform, Saturation), Error> {
        if bone >= self.bone_count() {
            return Err(Error::NoSuchBone { index: bone });
        }
        let mut transform = Transform::IDENTITY;
        let saturation =
            self.sample_directly(at, Window::new(bone, slice::from_mut(&mut transform)))?;
        Ok((transform, saturation))
    }

    fn sample_directly<T: Precision>(
        &mut self,
        at: Position,
        mut pose: Window<'_, T>,
    ) -> Result<Saturation, Error> {
        let Clip {
            tables,
            defaults,
            timing,
            ..
        } = &self.clip;
        let at = timing.stored(at);
        self.playhead.locate(tables, at);
        let sampled = self
            .playhead
            .sample_directly(tables, defaults, at, &mut pose);
        sampled
            .map(|()| pose.saturation)
            .map_err(|bad| self.error(bad))
    }

    fn error(&self, bad: BadFloat) -> Error {
        bad.error(self.clip.body_offset())
    }
}

impl Sample for Cursor<'_, '_> {
    type Error = Error;

    fn bone_count(&self) -> usize {
        self.clip.bone_count()
    }

    fn timeline(&self) -> Timeline {
        self.clip.timing.timeline
    }

    fn missing_scratch(&self) -> Option<usize> {
        self.playhead.missing_scratch(&self.clip.tables.header)
    }

    #[inline(never)]
    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Error> {
        let mut pose = Window::new(0, pose::bones(pose, self.bone_count())?);
        let Clip {
            tables,
            defaults,
            timing,
            ..
        } = &self.clip;
        let at = timing.stored(at);
        if !self.playhead.covers(at) {
            self.playhead.locate(tables, at);
        }
        let sampled = self.playhead.sample(tables, defaults, at, &mut pose);
        sampled
            .map(|()| pose.saturation)
            .map_err(|bad| self.error(bad))
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Error> {
        self.sample_directly(at, Window::new(0, pose::bones(pose, self.bone_count())?))
    }
}
