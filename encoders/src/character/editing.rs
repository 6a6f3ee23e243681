//! Trimming, reversing and changing the speed of a motion.
//!
//! The result remembers which frames it was made from. That is how a format's `refit` keeps their
//! stored values, and how events stay with their poses.

use super::Motion;
use crate::{Cause, Error};
use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

/// The most frames, and bones times frames, that slowing a motion down may give.
const MOST_FRAMES: usize = 1 << 20;
const MOST_POSES: usize = 1 << 25;

/// Each frame's place among those of the motion that it was made from. Empty for that one itself.
#[derive(Clone, Debug, Default)]
pub(super) struct Origins(Vec<f64>);

/// Motions that play alike are equal, however they were made.
impl PartialEq for Origins {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Motion {
    /// Only `frames`, counted from its start. A part of a loop plays once.
    ///
    /// # Errors
    /// [`Cause::BadFrames`] if they are none, or not all within the motion.
    pub fn trimmed(&self, frames: RangeInclusive<usize>) -> Result<Self, Error> {
        let (first, last) = frames.into_inner();
        if first > last || last >= self.frame_count {
            return Err(Cause::BadFrames(first, last, self.frame_count.saturating_sub(1)).into());
        }
        let mut trimmed = self.rearranged(last - first + 1, |frame| (first + frame) as f64);
        trimmed.seam = self
            .seam
            .filter(|_| trimmed.frame_count == self.frame_count);
        Ok(trimmed)
    }

    /// The same frames from the last to the first.
    #[must_use]
    pub fn reversed(&self) -> Self {
        self.rearranged(self.frame_count, |frame| {
            (self.frame_count - 1 - frame) as f64
        })
    }

    /// The same motion `speed` times as fast, at the same rate and so on fewer frames, or on more
    /// below 1. They are placed as by [`resampled`](Self::resampled).
    ///
    /// # Errors
    /// [`Cause::BadSpeed`], or [`Cause::TooSlow`] past 2<sup>20</sup> frames or 2<sup>25</sup> bone poses.
    pub fn sped_up(&self, speed: f64) -> Result<Self, Error> {
        if !(speed.is_finite() && speed > 0.0) {
            return Err(Cause::BadSpeed.into());
        }
        if self.interval_count() == 0 {
            return Ok(self.clone());
        }
        let (frame_count, place) = self.places_at(self.rate / speed);
        let most = MOST_FRAMES.min(MOST_POSES / self.bone_count.max(1));
        if frame_count > most.max(self.frame_count) {
            return Err(Cause::TooSlow(most).into());
        }
        Ok(self.rearranged(frame_count, place))
    }

    /// Only `bones`. Any past its own stand still at their parents.
    #[must_use]
    pub fn of_bones(&self, bones: Range<usize>) -> Self {
        let mut part = Self::from_fn(self.rate, self.frame_count, bones.len(), |frame, bone| {
            self.pose(frame)
                .get(bones.start + bone)
                .copied()
                .unwrap_or_default()
        });
        for frame in 0..self.frame_count {
            let shown = self.visibility(frame).iter().skip(bones.start);
            (part.visibility_mut(frame).iter_mut().zip(shown)).for_each(|(to, from)| *to = *from);
        }
        (part.seam, part.origins) = (self.seam, self.origins.clone());
        part.named(self.name.clone())
    }

    /// The frame that `frame` was before any trim, reversal or change of speed, or the nearest.
    pub fn source_frame(&self, frame: usize) -> usize {
        libm::round(self.origin(frame)) as usize
    }

    /// Whether any frame has another number than it had then.
    pub fn is_rearranged(&self) -> bool {
        (self.origins.0.iter().zip(0..))
            .any(|(&origin, frame): (_, u32)| origin != f64::from(frame))
    }

    /// The same motion with no memory of those frames, to replace a clip that it was not made from.
    #[must_use]
    pub fn detached(mut self) -> Self {
        self.origins = Origins::default();
        self
    }

    /// The frame that is nearest to what was `source_frame`.
    pub(crate) fn frame_showing(&self, source_frame: usize) -> usize {
        let miss = |&frame: &usize| (self.origin(frame) - source_frame as f64).abs();
        (0..self.frame_count)
            .min_by(|a, b| miss(a).total_cmp(&miss(b)))
            .unwrap_or(0)
    }

    /// For each frame, which of a stored clip's `frame_count` it was, unless none has moved.
    pub(crate) fn picks(&self, frame_count: usize) -> Option<Vec<usize>> {
        let last = frame_count
            .checked_sub(1)
            .filter(|_| self.is_rearranged())?;
        Some(Vec::from_iter(
            (0..self.frame_count).map(|frame| self.source_frame(frame).min(last)),
        ))
    }

    /// Frames that were added at the end go on in the same direction.
    fn origin(&self, frame: usize) -> f64 {
        match self.origins.0[..] {
            [.., before, last] if frame >= self.origins.0.len() => {
                last + (last - before) * (frame + 1 - self.origins.0.len()) as f64
            }
            ref origins => origins.get(frame).copied().unwrap_or(frame as f64),
        }
    }

    /// `frame_count` frames, each from the place among these that `place` gives.
    fn rearranged(&self, frame_count: usize, place: impl Fn(usize) -> f64) -> Self {
        let origin = |frame| {
            let (before, weight) = (place(frame) as usize, place(frame) % 1.0);
            self.origin(before) + (self.origin(before + 1) - self.origin(before)) * weight
        };
        Self {
            origins: Origins((0..frame_count).map(origin).collect()),
            ..self.sampled(self.rate, frame_count, &place)
        }
    }
}
