//! A small robot that walks, waves and jumps: the character of `ossicle demo`, the firmware, the
//! examples and the tests.

mod body;
mod clips;

use crate::{Axes, Character, Motion};
use ossicle::Seam;

/// The robot and its three clips at `rate` frames a second, in `axes`.
///
/// It is 1.8 m tall, and every clip is a closed loop. At a multiple of 5 frames a second,
/// all rates give clips of the same duration.
pub fn scene(axes: &Axes, rate: f64) -> Character {
    let mut robot = body::character();
    let motions = clips::ALL.map(|clip| {
        let intervals = (libm::round(clip.seconds * rate) as usize).max(1);
        let mut motion = Motion::from_fn(rate, intervals + 1, robot.rig.bone_count(), |_, bone| {
            robot.rig.bones()[bone].rest
        });
        for frame in 0..=intervals {
            (clip.pose)(
                (frame % intervals) as f64 / intervals as f64,
                motion.pose_mut(frame),
            );
        }
        motion.seam = Some(Seam::Closed);
        motion.named(clip.name)
    });
    robot.motions = motions.into();
    robot.carried(axes)
}
