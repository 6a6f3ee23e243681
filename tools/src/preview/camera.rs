//! Where to look from, so that the figure fills the picture.

use super::figure::Face;
use ossicle_encoders::glam::{DAffine3, DQuat, DVec3};

/// The share of the picture that the motion may fill.
const FILL: f64 = 0.88;
/// The camera stands still unless that would make the figure this many times smaller.
const FOLLOW_PAST: f64 = 1.5;

/// A parallel view from the front, a little to the side and above.
pub(super) struct Camera {
    /// From model space to a picture from 0 to 1: X right, Y down, Z toward the viewer.
    pub(super) projection: DAffine3,
    /// The height on which shadows fall.
    pub(super) ground: f64,
}

/// The box around one pose as the camera sees it, and the pose's lowest point.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    min: DVec3,
    max: DVec3,
    lowest: f64,
}

fn view() -> DQuat {
    DQuat::from_rotation_x(0.22) * DQuat::from_rotation_y(0.6)
}

impl Bounds {
    const EMPTY: Self = Self {
        min: DVec3::INFINITY,
        max: DVec3::NEG_INFINITY,
        lowest: f64::INFINITY,
    };

    pub(super) fn of(faces: &[Face<'_>]) -> Self {
        let view = view();
        let point = |corner: DVec3| Self {
            min: view * corner,
            max: view * corner,
            lowest: corner.y,
        };
        faces
            .iter()
            .flat_map(|face| face.corners)
            .map(point)
            .fold(Self::EMPTY, Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            lowest: self.lowest.min(other.lowest),
        }
    }

    fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    fn size(&self) -> f64 {
        (self.max - self.min).truncate().max_element()
    }
}

impl Camera {
    /// A camera for each pose, all at one scale.
    pub(super) fn framing(poses: &[Bounds]) -> Vec<Self> {
        let all = poses.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let largest = poses.iter().map(Bounds::size).fold(0.0, f64::max);
        let follows = all.size() > FOLLOW_PAST * largest;
        let scale = FILL / if follows { largest } else { all.size() };
        let camera = |pose: &Bounds| Self {
            projection: DAffine3::from_translation(DVec3::splat(0.5))
                * DAffine3::from_scale(DVec3::new(scale, -scale, scale))
                * DAffine3::from_translation(-if follows { pose.centre() } else { all.centre() })
                * DAffine3::from_quat(view()),
            ground: all.lowest,
        };
        poses.iter().map(camera).collect()
    }
}
