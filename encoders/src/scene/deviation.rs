//! How far one motion is from another, in model space.

use super::{Motion, Rig};
use crate::Error;
use core::fmt;
use glam::DVec3;

/// The worst error of a motion, and where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Deviation {
    /// In the motion's units.
    pub distance: f64,
    /// The bone that strays furthest.
    pub bone: usize,
    /// The frame on which it does.
    pub frame: usize,
}

impl Deviation {
    /// Compares the frames that both motions have. Each bone carries three points, at
    /// `shell_distance` along its axes, and the error is the furthest that any point strays.
    pub fn between(rig: &Rig, a: &Motion, b: &Motion, shell_distance: f64) -> Self {
        let mut worst = Self::default();
        for (frame, (a, b)) in a.poses().zip(b.poses()).enumerate() {
            let pairs = rig.to_model_space(a).into_iter().zip(rig.to_model_space(b));
            for (bone, (a, b)) in pairs.enumerate() {
                for point in DVec3::AXES.map(|axis| axis * shell_distance) {
                    let distance = a
                        .transform_point3(point)
                        .distance(b.transform_point3(point));
                    worst = worst.max(Self {
                        distance,
                        bone,
                        frame,
                    });
                }
            }
        }
        worst
    }

    /// `fault`, at this bone and frame.
    pub(crate) fn blame(self, fault: impl Into<Error>) -> Error {
        fault.into().at_bone(self.bone).at_frame(self.frame)
    }

    /// The worse of the two; `self` if they are equal.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        if other.distance > self.distance {
            other
        } else {
            self
        }
    }
}

impl fmt::Display for Deviation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            distance,
            bone,
            frame,
        } = self;
        write!(
            formatter,
            "worst error {distance:.6} at bone {bone}, frame {frame}"
        )
    }
}
