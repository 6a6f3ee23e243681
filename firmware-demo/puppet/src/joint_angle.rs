//! How far a joint has turned, whatever the format.

use crate::Character;
use crate::angle::{Degrees, twist};
use crate::character::Up;
use crate::servo::{Axis, Channel};
use fixed::types::I16F16;
use ossicle::Transform;

/// x, y, z, w.
type Quaternion = [I16F16; 4];

/// Measures a bone's turn against its parent, from a reference pose and about the figure's axes.
///
/// A bone's own axes would not do: each format lays them differently, and FF7 has no rest pose.
#[derive(Clone, Copy, Debug)]
pub struct JointAngle {
    bone: usize,
    parent: Option<usize>,
    reference: [Quaternion; 2],
    up: Up,
    axis: Axis,
}

impl JointAngle {
    /// Reads zero at `reference`, a pose in model space. `None` if the character has no such bone.
    pub fn new(channel: &Channel, character: &Character, reference: &[Transform]) -> Option<Self> {
        let bone = character.bone_number(channel.bone)?;
        let parent = character.parent(bone);
        Some(Self {
            bone,
            parent,
            reference: [parent, Some(bone)].map(|bone| rotation(reference, bone)),
            up: character.up,
            axis: channel.axis,
        })
    }

    /// The joint's angle in `model`, a pose in model space.
    pub fn read(&self, model: &[Transform]) -> Degrees {
        let [parent_before, bone_before] = self.reference;
        let parent_turn = multiply(rotation(model, self.parent), inverse(parent_before));
        let bone_turn = multiply(rotation(model, Some(self.bone)), inverse(bone_before));
        let [x, y, z, w] = multiply(inverse(parent_turn), bone_turn);
        twist(self.up.upright([x, y, z])[self.axis as usize], w)
    }
}

fn rotation(model: &[Transform], bone: Option<usize>) -> Quaternion {
    let transform = bone.map_or(&Transform::IDENTITY, |bone| &model[bone]);
    transform.rotation.map(I16F16::from)
}

fn inverse([x, y, z, w]: Quaternion) -> Quaternion {
    [-x, -y, -z, w]
}

fn multiply([ax, ay, az, aw]: Quaternion, [bx, by, bz, bw]: Quaternion) -> Quaternion {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}
