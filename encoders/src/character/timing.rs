//! A motion in time: its length, its seam, and its poses between frames.

use super::deviation::separation;
use super::{Motion, Rig, Trs};
use alloc::vec::Vec;
use core::ops::RangeInclusive;
use ossicle::Seam;

/// A place this near to a whole frame is on it, and only rounding says otherwise.
const FRAME_NOISE: f64 = 1e-6;
/// A repeated pose may differ by this share of the figure's size.
const REPEAT_SHARE: f64 = 1e-3;
/// It also differs by less than this share of the mean step between frames.
const REPEAT_STEPS: f64 = 0.2;
/// How far an open loop's last pose is from its first, in the steps on either side of that gap.
const GAP_STEPS: RangeInclusive<f64> = 0.5..=2.0;

impl Motion {
    /// Its length in seconds. For a loop that is the period, so an open one's includes the way from
    /// its last frame back to its first.
    pub fn duration(&self) -> f64 {
        self.interval_count() as f64 / self.rate
    }

    /// The pose `seconds` after the start, blended as the players do. It holds the ends, and an
    /// open loop ends on its first frame. With no frames, as in ACL's empty clip, it has no bones.
    pub fn pose_at(&self, seconds: f64) -> Vec<Trs> {
        if self.frame_count == 0 {
            return Vec::new();
        }
        let (from, to, weight) = self.frames_around(seconds * self.rate);
        let pairs = self.pose(from).iter().zip(self.pose(to));
        pairs.map(|(from, to)| blend(from, to, weight)).collect()
    }

    /// An open loop with its first frame repeated at its end. Any other motion is left as it is.
    #[must_use]
    pub fn closed(mut self) -> Self {
        if self.seam == Some(Seam::Open) && self.frame_count > 0 {
            self.transforms.extend_from_within(..self.bone_count);
            self.visibility.extend_from_within(..self.bone_count);
            self.frame_count += 1;
            self.seam = Some(Seam::Closed);
        }
        self
    }

    /// A closed loop without the frame that repeats its first. Any other motion is left as it is.
    #[must_use]
    pub fn opened(mut self) -> Self {
        if self.seam == Some(Seam::Closed) && self.frame_count > 1 {
            self.frame_count -= 1;
            self.transforms.truncate(self.frame_count * self.bone_count);
            self.visibility.truncate(self.frame_count * self.bone_count);
            self.seam = Some(Seam::Open);
        }
        self
    }

    /// The seam that the poses suggest, for a source that records none.
    ///
    /// It is closed if the last pose repeats the first, up to quantisation, and open if it is about
    /// one step short of that. A motion that stands still has none. Clips that play once often end
    /// near their first pose too, so prefer anything that the source itself says.
    pub fn seam_by_poses(&self, rig: &Rig) -> Option<Seam> {
        let last = self.frame_count.checked_sub(1).filter(|&last| last > 1)?;
        let shell_distance = rig.shell_distance();
        let first_pose = rig.to_model_space(self.pose(0));
        let size = Some(rig.size_in(self.pose(0)))
            .filter(|size| size.is_normal())
            .unwrap_or(1.0);
        let mut previous = first_pose.clone();
        let step_to = |pose| {
            let from = core::mem::replace(&mut previous, rig.to_model_space(pose));
            separation(&from, &previous, shell_distance).distance
        };
        let steps: Vec<f64> = self.poses().skip(1).map(step_to).collect();
        let gap = separation(&previous, &first_pose, shell_distance).distance;
        let (path, noise) = (steps.iter().sum::<f64>(), REPEAT_SHARE * size);
        if path <= noise {
            None
        } else if gap <= noise.min(REPEAT_STEPS * path / last as f64) {
            Some(Seam::Closed)
        } else {
            let is_a_step = GAP_STEPS.contains(&(gap / steps[0].midpoint(steps[last - 1])));
            (is_a_step && gap <= path / 2.0).then_some(Seam::Open)
        }
    }

    /// The same motion at another rate, over the whole number of intervals nearest to its duration.
    ///
    /// A loop is stretched evenly to that length, and keeps its seam. A clip that plays once keeps
    /// its speed: frame i is the pose at i / `rate`, and the last is its end pose.
    #[must_use]
    pub fn resampled(&self, rate: f64) -> Self {
        let old = self.interval_count();
        if old == 0 || self.frame_count == 0 {
            return Self {
                rate,
                ..self.clone()
            };
        }
        let (frame_count, place) = self.places_at(rate);
        self.sampled(rate, frame_count, place)
    }

    /// The number of frames that it has at `rate`, and the place of each among its own.
    pub(super) fn places_at(&self, rate: f64) -> (usize, impl Fn(usize) -> f64) {
        let old = self.interval_count();
        let new = (libm::round(old as f64 * rate / self.rate) as usize).max(1);
        let frame_count = new.saturating_add(usize::from(self.seam != Some(Seam::Open)));
        (frame_count, move |frame| match self.seam {
            None if frame < new => frame as f64 * self.rate / rate,
            _ => frame as f64 * old as f64 / new as f64,
        })
    }

    /// `frame_count` frames, each from the place in this motion's frames that `place` gives.
    pub(crate) fn sampled(
        &self,
        rate: f64,
        frame_count: usize,
        place: impl Fn(usize) -> f64,
    ) -> Self {
        let mut sampled = Self::from_fn(rate, frame_count, self.bone_count, |frame, bone| {
            let (from, to, weight) = self.frames_around(place(frame));
            blend(&self.pose(from)[bone], &self.pose(to)[bone], weight)
        });
        for frame in 0..frame_count {
            let shown = self.visibility(self.frames_around(place(frame)).0);
            sampled.visibility_mut(frame).copy_from_slice(shown);
        }
        sampled.seam = self.seam;
        sampled.named(self.name.clone())
    }

    pub(super) fn interval_count(&self) -> usize {
        (self.frame_count).saturating_sub(usize::from(self.seam != Some(Seam::Open)))
    }

    /// The frames before and after `place`, and the share of the later one.
    fn frames_around(&self, place: f64) -> (usize, usize, f64) {
        let place = place.max(0.0).min(self.interval_count() as f64);
        let from = (place + FRAME_NOISE) as usize;
        let weight = Some(place - from as f64).filter(|&weight| weight > FRAME_NOISE);
        let [from, to] = [from, from + 1].map(|frame| frame % self.frame_count);
        (from, to, weight.unwrap_or(0.0))
    }
}

/// A whole frame keeps its numbers exactly.
fn blend(from: &Trs, to: &Trs, weight: f64) -> Trs {
    if weight == 0.0 {
        *from
    } else {
        from.lerp(to, weight)
    }
}
