//! One playback of a clip in memory.

use super::decode::{self, Cache, Precision, Span, Window, plain};
use super::{Body, Clip};
use crate::{Error, Position, Sample, Saturation, Timeline, Transform, WideTransform, pose};
use core::slice;

/// Samples a [`Clip`]. Poses are the same, bit for bit, with scratch and without.
///
/// Without scratch, any position costs the same. With it, a position between the same two keys as
/// the last costs one blend, and one between the next two a key's decoding more. Wide samples and
/// single bones do not use the scratch.
#[derive(Debug)]
pub struct Cursor<'a, 's> {
    clip: Clip<'a>,
    cache: Option<Cache<'s>>,
}

impl<'a, 's> Cursor<'a, 's> {
    pub(super) fn new(clip: Clip<'a>, cache: Option<Cache<'s>>) -> Self {
        Self { clip, cache }
    }

    /// The transform of one `bone` at `at`, as [`sample`](Sample::sample) gives it. The other bones
    /// are counted, but not decoded.
    ///
    /// # Errors
    /// [`Error::NoSuchBone`], or [`Fault::BadFloat`](super::Fault::BadFloat) in a key.
    pub fn sample_bone(&self, at: Position, bone: usize) -> Result<(Transform, Saturation), Error> {
        if bone >= self.bone_count() {
            return Err(Error::NoSuchBone { index: bone });
        }
        let mut transform = Transform::IDENTITY;
        let saturation =
            self.sample_directly(at, Window::new(bone, slice::from_mut(&mut transform)))?;
        Ok((transform, saturation))
    }

    #[inline(never)]
    fn sample_directly<T: Precision>(
        &self,
        at: Position,
        mut pose: Window<'_, T>,
    ) -> Result<Saturation, Error> {
        let Clip {
            body,
            defaults,
            timing,
            ..
        } = &self.clip;
        let at = timing.stored(at);
        match body {
            _ if pose.bones.is_empty() => {}
            Body::Plain(frames) => {
                let frames = [
                    frames.frame(at.frame()),
                    frames.frame(at.frame().wrapping_add(1)),
                ];
                plain::sample(&frames, at.fraction(), &mut pose)?;
            }
            Body::Compressed(tracks) => {
                let span = Span::find(&tracks.tables, at.frame())?;
                decode::sample(&tracks.tables, defaults, &span, at, &mut pose)
                    .map_err(|error| error.shifted(self.clip.tracks_offset()))?;
            }
        }
        Ok(pose.saturation)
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

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Error> {
        let pose = pose::bones(pose, self.bone_count())?;
        let (Some(cache), Body::Compressed(tracks), false) =
            (&mut self.cache, &self.clip.body, pose.is_empty())
        else {
            return self.sample_directly(at, Window::new(0, pose));
        };
        let at = self.clip.timing.stored(at);
        if !cache.covers(at) {
            load(cache, tracks, at).map_err(|error| error.shifted(self.clip.tracks_offset()))?;
        }
        Ok(cache.sample(at, pose))
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Error> {
        self.sample_directly(at, Window::new(0, pose::bones(pose, self.bone_count())?))
    }
}

/// A function of its own, so that sampling without scratch does not carry this stack frame.
#[inline(never)]
fn load(cache: &mut Cache<'_>, tracks: &super::Tracks<'_>, at: Position) -> Result<(), Error> {
    cache.load(&tracks.tables, &Span::find(&tracks.tables, at.frame())?)
}
