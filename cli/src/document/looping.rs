//! Telling a loop by its poses, in formats that do not mark one.

use super::{Inspect, Looping};
use ossicle::Seam;
use ossicle_encoders::{Motion, Trs};

/// How far an open loop's last pose is from its first, in mean steps between frames. A nearer one
/// repeats the first pose, and a further one does not lead back to it.
const GAP_STEPS: std::ops::RangeInclusive<f64> = 0.5..=2.0;
/// A translation of this length weighs as much as a turn of one radian.
const METRES_PER_RADIAN: f64 = 0.5;

impl Looping {
    /// How the end of a file's only clip meets its start.
    pub(crate) fn seam_of(self, file: &dyn Inspect) -> Seam {
        let units_per_radian = METRES_PER_RADIAN * file.format().axes().units_per_metre;
        self.seam(|| {
            let mut is_open = false;
            let played = file.play(0, &mut |cursor| {
                is_open = is_open_loop(&Motion::decode(cursor)?, units_per_radian);
                Ok(())
            });
            played.is_ok() && is_open
        })
    }
}

/// Whether the last pose is about one step short of the first, after a way of several steps.
fn is_open_loop(motion: &Motion, units_per_radian: f64) -> bool {
    let apart = |(from, to): (&Trs, &Trs)| {
        let cosine = from.unit_rotation().dot(to.unit_rotation()).abs().min(1.0);
        2.0 * cosine.acos() + from.translation.distance(to.translation) / units_per_radian
    };
    let separation = |from, to| -> f64 {
        let bones = motion.pose(from).iter().zip(motion.pose(to));
        bones.filter(|(from, to)| from != to).map(apart).sum()
    };
    let Some(last) = motion.frame_count().checked_sub(1) else {
        return false;
    };
    let path: f64 = (0..last).map(|frame| separation(frame, frame + 1)).sum();
    let gap = separation(last, 0);
    path > 0.0 && gap <= path / 2.0 && GAP_STEPS.contains(&(gap * last as f64 / path))
}
