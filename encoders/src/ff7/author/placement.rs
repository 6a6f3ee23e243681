//! Where each bone of a character is in model space, which is all that adapting a rig must keep.

use crate::{Motion, Rig, Trs};
use alloc::vec::Vec;
use glam::{DAffine3, DMat3, DQuat};

/// Each bone's place and direction in model space, in the local `pose`.
pub(super) fn placed(rig: &Rig, pose: &[Trs]) -> Vec<Trs> {
    rig.to_model_space(pose).iter().map(rigid_part).collect()
}

/// The poses that the skeleton has to reach: every frame, or the bind pose if there is none.
pub(super) fn all_placed<'a>(
    rig: &Rig,
    motions: impl Iterator<Item = &'a Motion>,
) -> Vec<Vec<Trs>> {
    let mut poses = Vec::from_iter(
        motions
            .flat_map(Motion::poses)
            .map(|pose| placed(rig, pose)),
    );
    if poses.is_empty() {
        poses.push(placed(rig, &[]));
    }
    poses
}

/// `matrix` without scale, shear or mirroring. One that is flattened has no rotation to tell.
pub(super) fn rigid_part(matrix: &DAffine3) -> Trs {
    // Bones usually lie along Y, so that axis is the one to keep exactly.
    let y = matrix.matrix3.y_axis.try_normalize();
    let z = y.and_then(|y| matrix.matrix3.x_axis.cross(y).try_normalize());
    let axes = y.zip(z).map(|(y, z)| DMat3::from_cols(y.cross(z), y, z));
    let rotation = axes.map_or(DQuat::IDENTITY, |axes| DQuat::from_mat3(&axes));
    Trs::new(matrix.translation, rotation)
}
