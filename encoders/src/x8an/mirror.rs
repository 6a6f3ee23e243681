//! Reversing the X axis of mirrored bones, so that no rigid mesh hangs on a left-handed one.
//!
//! Readers disagree about the outside of such a mesh: the console asks its normals, and glTF
//! reverses its winding. Only signs change, so the motion stays exactly as it was.

use super::Bone;
use crate::Trs;
use glam::{DQuat, DVec3};

/// Whether a bone's X axis is reversed, and whether its parent's is.
#[derive(Clone, Copy)]
pub(super) struct Mirror {
    pub own: bool,
    pub parent: bool,
}

/// What the axes of a bone are multiplied by.
pub(super) fn signs(is_reversed: bool) -> DVec3 {
    DVec3::ONE.with_x(if is_reversed { -1.0 } else { 1.0 })
}

impl Mirror {
    pub fn transform(self, local: Trs) -> Trs {
        let parent = signs(self.parent);
        let axis = local.rotation.xyz() * parent * parent.x;
        Trs {
            translation: local.translation * parent,
            rotation: DQuat::from_vec4(axis.extend(local.rotation.w)),
            scale: local.scale * parent * signs(self.own),
        }
    }

    /// As [`transform`](Self::transform), for a bone that has keys in every channel.
    pub fn keys(self, mut bone: Bone) -> Bone {
        if self.parent {
            for [x, ..] in bone.translation.iter_mut().map(|key| &mut key.value) {
                *x = x.saturating_neg();
            }
            for [_, y, z, _] in bone.rotation.iter_mut().map(|key| &mut key.value) {
                (*y, *z) = (-*y, -*z);
            }
        }
        if self.parent != self.own {
            for [x, ..] in bone.scale.iter_mut().map(|key| &mut key.value) {
                *x = x.saturating_neg();
            }
        }
        bone
    }
}
