//! How far one motion is from another, in model space.

use super::rig::to_digits;
use super::{Motion, Rig};
use crate::{Cause, Error};
use alloc::vec::Vec;
use core::fmt;
use glam::{DAffine3, DVec3};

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
        let [a, b] = [a, b].map(|motion| motion.poses().map(|pose| rig.to_model_space(pose)));
        Self::in_model_space(a.zip(b), shell_distance)
    }

    /// As [`between`](Self::between), for each frame's two sets of model-space matrices.
    pub(crate) fn in_model_space(
        frames: impl Iterator<Item = (Vec<DAffine3>, Vec<DAffine3>)>,
        shell_distance: f64,
    ) -> Self {
        let on_frame = |(frame, (a, b)): (usize, (Vec<_>, Vec<_>))| Self {
            frame,
            ..separation(&a, &b, shell_distance)
        };
        frames
            .enumerate()
            .map(on_frame)
            .fold(Self::default(), Self::max)
    }

    /// The error for a bound below this deviation, which is the least that could be reached.
    pub(crate) fn too_tight(self) -> Error {
        let least = to_digits(self.distance, 3, libm::ceil);
        (Error::from(Cause::BoundTooTight(least)).at_bone(self.bone)).at_frame(self.frame)
    }

    /// The worse of the two; `self` if they are equal. A distance that is not a number is the worst.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        if self.distance.is_nan() || other.distance <= self.distance {
            self
        } else {
            other
        }
    }
}

/// The deviation between two poses in model space.
pub(crate) fn separation(a: &[DAffine3], b: &[DAffine3], shell_distance: f64) -> Deviation {
    let on_bone = |(bone, (a, b)): (usize, (&DAffine3, &DAffine3))| {
        let points = DVec3::AXES.map(|axis| axis * shell_distance);
        points.map(|point| Deviation {
            distance: (a.transform_point3(point)).distance(b.transform_point3(point)),
            bone,
            frame: 0,
        })
    };
    let points = a.iter().zip(b).enumerate().flat_map(on_bone);
    points.fold(Deviation::default(), Deviation::max)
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
