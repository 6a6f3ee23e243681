//! One playback of a clip in memory.

use super::Clip;
use super::decode::{self, BadFloat, Cache, Key, Precision, Window, plain};
use super::words::RECORD_LEN;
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
        let mut window = Window::new(bone, slice::from_mut(&mut transform));
        let sampled = self.sample_directly(self.clip.timing.stored(at), &mut window);
        let saturation = self.outcome(sampled, &window)?;
        Ok((transform, saturation))
    }

    #[inline(always)]
    fn sample_directly<T: Precision>(
        &self,
        at: Position,
        pose: &mut Window<'_, T>,
    ) -> Result<(), BadFloat> {
        let Clip {
            tables, defaults, ..
        } = &self.clip;
        if tables.header.is_plain() {
            let frame_len = self.bone_count() * RECORD_LEN;
            let from = at.frame() as usize * frame_len;
            plain::sample(tables.bytes, [from, from + frame_len], at.fraction(), pose)
        } else {
            decode::sample(tables, defaults, &Key::around(tables, at), at, pose)
        }
    }

    fn outcome<T>(
        &self,
        sampled: Result<(), BadFloat>,
        pose: &Window<'_, T>,
    ) -> Result<Saturation, Error> {
        sampled
            .map(|()| pose.saturation)
            .map_err(|bad| bad.error(self.clip.body_offset()))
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

    #[inline(never)]
    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Error> {
        let pose = &mut Window::new(0, pose::bones(pose, self.bone_count())?);
        let at = self.clip.timing.stored(at);
        let tables = &self.clip.tables;
        let sampled = match &mut self.cache {
            Some(cache) => {
                let loaded = if cache.covers(at) {
                    Ok(())
                } else {
                    cache.load(tables, &Key::around(tables, at))
                };
                loaded.map(|()| cache.sample(at, pose))
            }
            None => self.sample_directly(at, pose),
        };
        self.outcome(sampled, pose)
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Error> {
        let pose = &mut Window::new(0, pose::bones(pose, self.bone_count())?);
        let sampled = self.sample_directly(self.clip.timing.stored(at), pose);
        self.outcome(sampled, pose)
    }
}
