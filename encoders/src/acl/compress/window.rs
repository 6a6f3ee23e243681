//! One segment's stretch of the motion, and the keys that it can do without.

use super::gauge::Gauge;
use super::stills::Stills;
use crate::Trs;
use alloc::{vec, vec::Vec};
use core::ops::Range;
use glam::DAffine3;

/// The samples of one segment.
pub(super) struct Window<'a> {
    pub gauge: &'a Gauge<'a>,
    /// Each sample's local transforms, with the stills in place.
    pub poses: Vec<Vec<Trs>>,
    /// Where each sample should put the bones.
    pub targets: Vec<Vec<DAffine3>>,
    /// The targets of the frame that closes a loop, which the clip's first sample must also meet.
    pub closing_targets: Option<Vec<DAffine3>>,
}

impl<'a> Window<'a> {
    pub fn new(gauge: &'a Gauge<'a>, stills: &Stills, span: Range<usize>, wraps: bool) -> Self {
        let pose = |frame| stills.applied_to(gauge.motion.pose(frame));
        let closes_loop = wraps && span.start == 0;
        Self {
            gauge,
            poses: span.clone().map(pose).collect(),
            targets: span.map(|frame| gauge.targets(frame)).collect(),
            closing_targets: closes_loop.then(|| gauge.targets(gauge.motion.frame_count() - 1)),
        }
    }

    /// The samples to store so that blending gives the others within `budget`. Each is as far
    /// from the one before as it can be.
    pub fn needed_keys(&self, budget: f64) -> Vec<usize> {
        let mut keys = vec![0];
        let mut from = 0;
        while from + 1 < self.poses.len() {
            let reachable =
                (from + 2..self.poses.len()).take_while(|&to| self.bridges(from, to, budget));
            from = reachable.last().unwrap_or(from + 1);
            keys.push(from);
        }
        keys
    }

    fn bridges(&self, from: usize, to: usize, budget: f64) -> bool {
        (from + 1..to).all(|sample| {
            let weight = (sample - from) as f64 / (to - from) as f64;
            let pairs = self.poses[from].iter().zip(&self.poses[to]);
            let blended: Vec<_> = pairs.map(|(from, to)| from.lerp(to, weight)).collect();
            self.gauge.keeps(&blended, &self.targets[sample], budget)
        })
    }
}
