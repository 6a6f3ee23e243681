//! One segment's stretch of the motion, and the keys that it can do without.

use super::constants::Constants;
use super::metric::ErrorMetric;
use crate::Trs;
use crate::acl::value::Arithmetic;
use alloc::{vec, vec::Vec};
use core::ops::Range;
use glam::DAffine3;

/// Where floats can move no point by this share of the budget, the search does not try them.
const NEGLIGIBLE_SHARE: f64 = 0.01;

/// The samples of one segment.
pub(super) struct Window<'a> {
    pub metric: &'a ErrorMetric<'a>,
    /// Each sample's local transforms, with the constants in place.
    pub poses: Vec<Vec<Trs>>,
    /// Where each sample should put the bones.
    targets: Vec<Vec<DAffine3>>,
    pub is_whole_clip: bool,
    /// In order of time.
    pub moments: Vec<Moment>,
}

/// A time at which the search holds the bones to their targets.
pub(super) struct Moment {
    /// In samples from the segment's start.
    pub place: f64,
    pub arithmetic: Arithmetic,
    /// The local transforms, with the constants in place.
    pub pose: Vec<Trs>,
    pub targets: Vec<DAffine3>,
}

impl<'a> Window<'a> {
    pub fn new(
        metric: &'a ErrorMetric<'a>,
        constants: &Constants,
        span: Range<usize>,
        wraps: bool,
        budget: f64,
    ) -> Self {
        let motion = metric.motion;
        let moment = |place: f64, arithmetic| {
            let pose = motion.pose_at(place / motion.rate);
            Moment {
                place: place - span.start as f64,
                arithmetic,
                pose: constants.applied_to(&pose, arithmetic),
                targets: metric.rig.to_model_space(&pose),
            }
        };
        let mut moments = Vec::new();
        if wraps && span.start == 0 {
            // The frame that closes a loop is played from the first sample.
            moments.extend(Arithmetic::BOTH.map(|arithmetic| Moment {
                targets: metric.targets(motion.frame_count() - 1),
                ..moment(0.0, arithmetic)
            }));
        }
        for frame in span.clone() {
            // Errors that cancel on two keys may not between them.
            moments.extend(
                (frame > span.start).then(|| moment(frame as f64 - 0.5, Arithmetic::Exact)),
            );
            moments.push(moment(frame as f64, Arithmetic::Exact));
            if metric.float_harm(frame) > NEGLIGIBLE_SHARE * budget {
                moments.push(moment(frame as f64, Arithmetic::Floats));
            }
        }
        let pose = |frame| constants.applied_to(motion.pose(frame), Arithmetic::Exact);
        Self {
            metric,
            is_whole_clip: span.len() + usize::from(wraps) == motion.frame_count(),
            poses: span.clone().map(pose).collect(),
            targets: span.map(|frame| metric.targets(frame)).collect(),
            moments,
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
            self.metric.keeps(&blended, &self.targets[sample], budget)
        })
    }
}
