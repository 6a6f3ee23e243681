//! Chooses a frame rate for keys that are not even frames.

use crate::curves::{Curves, frame_times, intervals, rate_of};
use crate::limits;
use crate::measure::{Measure, just_before};
use ossicle::Seam;
use ossicle_encoders::Motion;

/// The part of a largest error that resampling may use up.
pub(super) const SHARE_OF_BOUND: f64 = 0.25;
/// The part of the figure's size by which resampling may move it in any case.
const SHARE_OF_SIZE: f64 = 1e-3;
/// The fastest rate that is chosen unasked, and the fastest for a largest error.
const FASTEST: f64 = 240.0;
const FASTEST_FOR_BOUND: f64 = 1920.0;
/// A leap becomes a slide of one frame. At this rate, and at several frames to a key, it is a leap still.
const SLOWEST_FOR_JUMPS: f64 = 60.0;
const FRAMES_PER_JUMP: f64 = 4.0;
/// The seconds by which a key may miss a frame.
const KEY_SLACK: f64 = 2e-5;

/// Tries rates on one clip.
pub(super) struct Search<'a> {
    pub(super) curves: &'a dyn Curves,
    pub(super) seam: Option<Seam>,
    pub(super) measure: Measure<'a>,
}

impl Search<'_> {
    /// The clip at the first rate from `usual` up that keeps its motion, with its duration exact.
    /// Where its keys lie on frames of some rate, that rate's multiples are tried, so that they stay
    /// on frames. It has no more than `room` bone poses, unless it has at `usual`.
    pub(super) fn keeping(&self, usual: f64, bound: Option<f64>, room: u64) -> Motion {
        let (times, jumps) = (self.curves.key_times(), self.curves.jumps());
        let duration = times.last().copied().unwrap_or(0.0);
        if duration == 0.0 {
            return self.curves.sampled(usual, self.seam);
        }
        let figure = Some(self.measure.rig.size())
            .filter(|&size| size > 0.0)
            .unwrap_or(1.0);
        let goal = bound
            .map_or(f64::INFINITY, |bound| bound * SHARE_OF_BOUND)
            .min(figure * SHARE_OF_SIZE);
        let fastest = bound.map_or(FASTEST, |_| FASTEST_FOR_BOUND);
        let frames = (room / self.measure.rig.bone_count().max(1) as u64).min(limits::FRAMES.most);
        let least = intervals(duration, usual);
        let most = intervals(duration, fastest)
            .min(frames.saturating_sub(1))
            .max(least);

        let grid = grid(&times, intervals(duration, FASTEST).min(most)).unwrap_or(least);
        let shortest_hold = jumps
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .fold(f64::INFINITY, f64::min);
        let for_jumps = match jumps[..] {
            [] => 0,
            _ => intervals(
                duration,
                (FRAMES_PER_JUMP / shortest_hold).clamp(SLOWEST_FOR_JUMPS, FASTEST),
            ),
        };
        let mut count = least
            .max(for_jumps)
            .next_multiple_of(grid)
            .min(most / grid * grid);
        loop {
            let sampled = self.curves.sampled(rate_of(count, duration), self.seam);
            if 2 * count > most || self.error_apart_from(&jumps, &sampled) <= goal {
                return sampled;
            }
            count *= 2;
        }
    }

    /// The first doubling of `rate` at which the error is within `goal`.
    pub(super) fn rate_within(&self, rate: f64, goal: f64) -> Option<f64> {
        let duration = self.curves.key_times().last().copied().unwrap_or(0.0);
        let fits = |&rate: &f64| {
            let frames = intervals(duration, rate).saturating_add(1);
            rate <= FASTEST && limits::check_motion(self.measure.rig.bone_count(), frames).is_ok()
        };
        let mut rates = std::iter::successors(Some(rate), |rate| Some(2.0 * rate)).take_while(fits);
        rates.find(|&rate| self.error(&self.curves.sampled(rate, self.seam)) <= goal)
    }

    /// How far `sampled` is from the clip.
    pub(super) fn error(&self, sampled: &Motion) -> f64 {
        self.error_apart_from(&[], sampled)
    }

    /// The same, but for the frame that leads up to each of `jumps`, which no rate can follow.
    fn error_apart_from(&self, jumps: &[f64], sampled: &Motion) -> f64 {
        let leaps = self.curves.jumps().into_iter().map(just_before);
        let times = [
            self.curves.key_times(),
            frame_times(sampled),
            leaps.collect(),
        ]
        .concat();
        let poses = |seconds: f64| {
            let frame_start = (seconds * sampled.rate).floor() / sampled.rate;
            let next_jump =
                jumps.get(jumps.partition_point(|&jump| jump <= frame_start + KEY_SLACK));
            if next_jump.is_some_and(|&jump| jump <= frame_start + sampled.rate.recip() + KEY_SLACK)
            {
                return Default::default();
            }
            [
                self.curves.matrices(seconds),
                self.measure.rig.to_model_space(&sampled.pose_at(seconds)),
            ]
        };
        self.measure.throughout(times, poses).distance
    }
}

/// The fewest even intervals, up to `most`, on which all of `times` lie.
fn grid(times: &[f64], most: u64) -> Option<u64> {
    let duration = *times.last()?;
    let holds_all = |&count: &u64| {
        let rate = count as f64 / duration;
        let slack = KEY_SLACK.max(duration * 4e-7) * rate;
        times
            .iter()
            .all(|time| (time * rate - (time * rate).round()).abs() <= slack)
    };
    (times.len().max(2) as u64 - 1..=most).find(holds_all)
}
