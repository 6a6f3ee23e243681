//! From the frames that a clip shows to the samples that it stores.

use super::container::frame_count;
use super::header::Header;
use crate::math::float;
use crate::{Position, Rate, Seam, Timeline};

/// The frames that a clip shows, and those that it stores.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub(super) timeline: Timeline,
    /// The last frame that differs from the one before. A container may count more, or fewer.
    last_frame: u32,
    sample_count: u32,
}

impl Timing {
    /// For a clip that is in `container`, or in none if that is empty. Its header is enough.
    #[inline]
    pub(super) fn new(header: &Header, container: &[u8]) -> Self {
        let stored = header.frame_count();
        let frame_count = if container.is_empty() {
            stored
        } else {
            frame_count(container)
        };
        let rate = float::to_rate(header.rate_bits).unwrap_or(Rate::per_second(0));
        Self {
            timeline: Timeline::new(frame_count, rate, Seam::Closed),
            last_frame: frame_count.min(stored).saturating_sub(1),
            sample_count: header.sample_count,
        }
    }

    /// `at` among the stored samples: held to the end, which in a loop is the start.
    pub(super) fn stored(&self, at: Position) -> Position {
        match self.last_frame {
            last if at.frame() < last => at,
            last if last < self.sample_count => Position::at_frame(last),
            _ => Position::START,
        }
    }
}
