//! A clip as a function of time, which is what an error is measured against.

use ossicle::{Seam, Visibility};
use ossicle_encoders::glam::DAffine3;
use ossicle_encoders::{Motion, Rig, Trs};

/// A clip exactly as its file defines it, on its keys and between them.
pub trait Curves: Sync {
    /// The seconds from its start at which it has keys, in order. The last is its duration.
    fn key_times(&self) -> Vec<f64>;

    /// Each bone's matrix in model space. The ends hold.
    fn matrices(&self, seconds: f64) -> Vec<DAffine3>;

    /// Even frames, as [`Motion::resampled`] places them for a clip with this `seam`.
    fn sampled(&self, rate: f64, seam: Option<Seam>) -> Motion;

    /// The key times at which a bone leaps, in order.
    fn jumps(&self) -> Vec<f64> {
        Vec::new()
    }
}

/// Even frames, blended as the players do.
pub(crate) struct Frames<'a>(pub(crate) &'a Rig, pub(crate) &'a Motion);

impl Curves for Frames<'_> {
    fn key_times(&self) -> Vec<f64> {
        frame_times(self.1)
    }

    fn matrices(&self, seconds: f64) -> Vec<DAffine3> {
        self.0.to_model_space(&self.1.pose_at(seconds))
    }

    fn sampled(&self, rate: f64, _: Option<Seam>) -> Motion {
        self.1.resampled(rate)
    }
}

/// Even frames over `duration`, as [`Curves::sampled`] places them. `fill` gets each one's time.
pub(crate) fn sample_evenly(
    (duration, bone_count): (f64, usize),
    rate: f64,
    seam: Option<Seam>,
    mut fill: impl FnMut(f64, &mut [Visibility]) -> Vec<Trs>,
) -> Motion {
    let last = intervals(duration, rate) as usize;
    let mut motion = Motion::from_fn(rate, last + 1, bone_count, |_, _| Trs::IDENTITY);
    for frame in 0..=last {
        let seconds = match seam {
            _ if frame == last => duration,
            Some(_) => duration * frame as f64 / last as f64,
            None => frame as f64 / rate,
        };
        let pose = fill(seconds, motion.visibility_mut(frame));
        motion.pose_mut(frame).copy_from_slice(&pose);
    }
    motion.seam = seam;
    motion
}

/// The time of each frame, and of the return to the first in an open loop.
pub(crate) fn frame_times(motion: &Motion) -> Vec<f64> {
    let intervals = (motion.duration() * motion.rate).round() as usize;
    Vec::from_iter((0..=intervals).map(|frame| frame as f64 / motion.rate))
}

/// The nearest whole number of frame intervals in `duration`, but never none for a clip that lasts.
pub(crate) fn intervals(duration: f64, rate: f64) -> u64 {
    ((duration * rate).round() as u64).max((duration > 0.0).into())
}

/// The rate that fits `intervals` into `duration`. One that misses a whole number only by the
/// rounding of a key's time is that number.
pub(crate) fn rate_of(intervals: u64, duration: f64) -> f64 {
    let rate = intervals as f64 / duration;
    if (rate / rate.round() - 1.0).abs() < 1e-5 {
        rate.round()
    } else {
        rate
    }
}
