//! A motion at the rate that a format plays, with errors still measured against its source.

use super::{Deviation, Motion};
use crate::{Cause, Error};
use alloc::borrow::Cow;

/// A motion, and the frames that are stored of it.
pub(crate) struct Resampling<'a> {
    source: &'a Motion,
    pub stored: Cow<'a, Motion>,
}

impl<'a> Resampling<'a> {
    /// Every frame of `source` as it is.
    pub const fn none(source: &'a Motion) -> Self {
        Self {
            source,
            stored: Cow::Borrowed(source),
        }
    }

    /// A checked `source` at `rate`, with a loop as `with_seam` makes it. Fails with `too_long` if
    /// that takes over 65,536 frames, which no format without a rate of its own can hold.
    pub fn new(
        source: &'a Motion,
        rate: f64,
        with_seam: fn(Motion) -> Motion,
        too_long: impl Into<Error>,
    ) -> Result<Self, Error> {
        if !(rate.is_finite() && rate > 0.0) {
            return Err(Cause::BadRate.into());
        }
        if libm::round(source.duration() * rate) > f64::from(u16::MAX) {
            return Err(too_long.into());
        }
        let stored = Cow::Owned(with_seam(source.resampled(rate)));
        Ok(Self { source, stored })
    }

    /// The error of `played`, which stands for the stored frames, on those and on the source's own.
    /// `between` compares frames of the source with as many played ones.
    pub fn deviation(
        &self,
        mut played: Motion,
        between: impl Fn(&Motion, &Motion) -> Deviation,
    ) -> Deviation {
        let (source, stored) = (self.source, &*self.stored);
        let mut on_stored = between(stored, &played);
        if source.rate == stored.rate && source.frame_count() <= stored.frame_count() {
            return on_stored;
        }
        // A loop was stretched to whole frames, so it is compared by phase.
        let pace = match source.seam {
            Some(_) => stored.interval_count() as f64 / source.interval_count().max(1) as f64,
            None => stored.rate / source.rate,
        };
        played.seam = stored.seam;
        let played = played.sampled(source.rate, source.frame_count(), |frame| {
            frame as f64 * pace
        });
        on_stored.frame = ((on_stored.frame as f64 / pace) as usize).min(source.frame_count() - 1);
        between(source, &played).max(on_stored)
    }
}
