//! How far a joint has turned, whatever the format.

use core::fmt;
use ossicle::embedded::Axes;
use ossicle::fixed::types::{I2F14, I16F16};
use ossicle::math::quaternion::{self, Quaternion};
use ossicle::{Angle, Axis, Skeleton, Transform};

/// The skeleton or the pose has no bone of this name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoSuchBone(pub &'static str);

/// Measures a bone's rotation against its parent, about an axis of the upright figure.
///
/// The bone's own axes would not do: each format lays them differently.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    bone: usize,
    /// The parent's rotation in model space at the zero pose, and the inverse of the bone's.
    zero: [Quaternion; 2],
    /// The axis in model space: one entry is 1 or −1.
    direction: [i16; 3],
}

impl Joint {
    /// The joint of the bone called `name`. It reads zero in `zero_pose`, such as `skeleton.rest()`.
    /// `axis` is X to the figure's left, Y up or Z ahead.
    ///
    /// # Errors
    /// If there is no such bone.
    pub fn new(
        name: &'static str,
        axis: Axis,
        skeleton: Skeleton<'_>,
        axes: Axes,
        zero_pose: &[Transform],
    ) -> Result<Self, NoSuchBone> {
        let bone = skeleton.find(name.as_bytes()).ok_or(NoSuchBone(name))?;
        let rotation = |bone| match skeleton.model_transform(zero_pose, bone) {
            Ok((transform, _)) => Ok(transform.rotation),
            Err(_) => Err(NoSuchBone(name)),
        };
        let parent = skeleton
            .parent(bone)
            .map_or(Ok(Transform::IDENTITY.rotation), rotation)?;
        let [[x, y, z], up, forward] =
            [axis, axes.up, axes.forward].map(|axis| axis.vector().map(I16F16::to_num::<i16>));
        let direction = [(0, 1, 2), (1, 2, 0), (2, 0, 1)].map(|(a, b, c)| {
            x * (up[b] * forward[c] - up[c] * forward[b]) + y * up[a] + z * forward[a]
        });
        Ok(Self {
            bone,
            zero: [parent, quaternion::conjugate(rotation(bone)?)],
            direction,
        })
    }

    /// The joint's angle in a local `pose`. `None` if that is too short to have the bone.
    pub fn angle(&self, pose: &[Transform]) -> Option<Angle> {
        let in_model = quaternion::multiply(self.zero[0], pose.get(self.bone)?.rotation);
        let [x, y, z, w] = quaternion::multiply(in_model, self.zero[1]);
        let along = x * self.direction[0] + y * self.direction[1] + z * self.direction[2];
        Some(quaternion::twist(
            [along, I2F14::ZERO, I2F14::ZERO, w],
            Axis::X,
        ))
    }
}

impl fmt::Display for NoSuchBone {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "no bone is called `{}`", self.0)
    }
}

impl core::error::Error for NoSuchBone {}
