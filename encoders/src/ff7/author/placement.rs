//! Where each bone of a character is in model space, which is all that adapting a rig must keep.

use crate::{Character, Motion, Trs};
use alloc::vec::Vec;
use glam::{DAffine3, DQuat, DVec3};

/// Model-space transforms of the character's bones. Scale is relative to the rest pose's.
pub(super) struct Placements {
    pub(super) rest: Vec<Trs>,
    pub(super) motions: Vec<Motion>,
}

impl Placements {
    pub(super) fn new(character: &Character) -> Self {
        let rig = &character.rig;
        let scaled_rest: Vec<Trs> = rig.to_model_space(&[]).iter().map(decompose).collect();
        let place = |pose: &[Trs], placed: &mut [Trs]| {
            let matrices = rig.to_model_space(pose);
            for ((placed, matrix), rest) in placed.iter_mut().zip(&matrices).zip(&scaled_rest) {
                *placed = decompose(matrix);
                let scale = placed.scale / rest.scale;
                placed.scale = if scale.is_finite() { scale } else { DVec3::ONE };
            }
        };
        let mut rest = scaled_rest.clone();
        place(&[], &mut rest);
        let motions = character.motions.iter().map(|motion| {
            let mut placed = motion.clone();
            for (frame, pose) in motion.poses().enumerate() {
                place(pose, placed.pose_mut(frame));
            }
            placed
        });
        Self {
            rest,
            motions: motions.collect(),
        }
    }

    /// The poses that the skeleton has to reach: every frame, or the rest pose if there is none.
    pub(super) fn poses(&self) -> impl Iterator<Item = &[Trs]> + Clone {
        let rest = self.motions.is_empty().then_some(self.rest.as_slice());
        self.motions.iter().flat_map(Motion::poses).chain(rest)
    }
}

/// Drops any shear. A matrix that is flattened has no rotation to tell.
fn decompose(matrix: &DAffine3) -> Trs {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let mut transform = Trs {
        translation,
        rotation,
        scale,
    };
    transform.rotation = if rotation.is_finite() {
        transform.unit_rotation()
    } else {
        DQuat::IDENTITY
    };
    transform
}
