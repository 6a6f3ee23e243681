//! Blending, matrices and inverse kinematics, on any pose.

use crate::{about, written};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use ossicle::math::{psx, quaternion, sgl};
use ossicle::playback::{self, Weight};
use ossicle::{Angle, Saturation, Skeleton, Transform};
use ossicle_capi::{pose::*, rotation::*, skeleton};
use ossicle_fuzz::animating::{AXES, Magnitude};

/// What lies on either side of a pose.
pub const GUARD: Transform = Transform::from_bits([1; 4], [2; 3], [3; 3]);

pub unsafe fn call(
    c: &skeleton::Skeleton,
    skeleton: Option<Skeleton<'_>>,
    pose: &mut [Transform],
    choices: &mut Unstructured<'_>,
) -> Result<()> {
    let mut given = pose.to_vec();
    given.resize(about(pose.len(), choices), Transform::IDENTITY);
    let (len, from) = (given.len(), given.as_ptr());
    let bone = |choices: &mut Unstructured<'_>| choices.int_in_range(0..=len);
    let vector = |choices: &mut Unstructured<'_>| {
        Ok(choices.arbitrary::<[Magnitude; 3]>()?.map(Magnitude::fixed))
    };
    let (flat, model) = (psx::Matrix::IDENTITY, sgl::Matrix::IDENTITY);
    // SAFETY: the caller's promises are kept. Fixed-point numbers are transparent integers.
    let changed = unsafe {
        match choices.int_in_range(0..=5)? {
            0 => {
                let (top, weight) = (bone(choices)?, choices.arbitrary()?);
                let mask = written(
                    &vec![Weight::DELTA; len],
                    Weight::MAX,
                    |mask, len| ossicle_mask_from(c, top, mask.cast(), len),
                    |mask| Some(skeleton?.mask_from(top, mask)),
                );
                let other = Vec::from_iter(given.iter().rev().copied());
                written(
                    &given,
                    GUARD,
                    |pose, len| {
                        ossicle_blend(pose, other.as_ptr(), len, weight, mask.as_ptr().cast())
                    },
                    |pose| {
                        Some(playback::blend_masked(
                            pose,
                            &other,
                            Weight::from_bits(weight),
                            &mask,
                        ))
                    },
                )
            }
            1 => {
                let units = choices.arbitrary::<Magnitude>()?.fixed();
                written(
                    &vec![flat; len],
                    flat,
                    |to, len| ossicle_psx_matrices(c, from, to, len, units.to_bits()),
                    |to| Some(skeleton?.psx_matrices(&given, units, to)),
                );
                written(
                    &given,
                    GUARD,
                    |to, len| ossicle_model_transforms(c, from, to, len),
                    |to| Some(skeleton?.model_transforms(&given, to)),
                )
            }
            2 => {
                let matrices = vec![model; len];
                let placed = written(
                    &matrices,
                    model,
                    |to, len| ossicle_sgl_matrices(c, from, to, len),
                    |to| Some(skeleton?.sgl_matrices(&given, to)),
                );
                let inverses = written(
                    &matrices,
                    model,
                    |to, len| ossicle_inverse_bind_matrices(c, to, len),
                    |to| Some(skeleton?.inverse_bind_matrices(to)),
                );
                let skinning = written(
                    &placed,
                    model,
                    |to, len| ossicle_to_skinning_matrices(to, inverses.as_ptr(), len),
                    |to| Some(playback::to_skinning_matrices(to, &inverses)),
                );
                skin(skinning.last().unwrap_or(&model), vector(choices)?);
                return Ok(());
            }
            3 => {
                let (bone, axis, target) = (
                    bone(choices)?,
                    choices.choose_index(AXES.len())?,
                    vector(choices)?,
                );
                written(
                    &given,
                    GUARD,
                    |pose, len| {
                        ossicle_aim(c, pose, len, bone, axis as u32, target.as_ptr().cast())
                    },
                    |pose| Some(skeleton?.aim(pose, bone, AXES[axis], target)),
                )
            }
            4 => {
                let joints = [bone(choices)?, bone(choices)?, bone(choices)?];
                let (target, pole) = (vector(choices)?, vector(choices)?);
                written(
                    &given,
                    GUARD,
                    |pose, len| {
                        ossicle_reach(
                            c,
                            pose,
                            len,
                            joints.as_ptr(),
                            target.as_ptr().cast(),
                            pole.as_ptr().cast(),
                        )
                    },
                    |pose| Some(skeleton?.reach(pose, joints, target, pole)),
                )
            }
            _ => {
                let inner = Transform {
                    translation: vector(choices)?,
                    scale: vector(choices)?,
                    ..Transform::from_bits(choices.arbitrary()?, [0; 3], [0; 3])
                };
                if let Some(outer) = given.get_mut(bone(choices)?) {
                    *outer = change_bone(
                        *outer,
                        &inner,
                        choices.choose_index(AXES.len())?,
                        choices.arbitrary()?,
                    );
                }
                given
            }
        }
    };
    pose.iter_mut()
        .zip(changed)
        .for_each(|(bone, changed)| *bone = changed);
    Ok(())
}

unsafe fn skin(matrix: &sgl::Matrix, point: [ossicle::fixed::types::I16F16; 3]) {
    let (moved, saturation) = playback::transform_point(matrix, point);
    let (flat, held) = psx::Matrix::from_sgl(matrix, point[0]);
    // SAFETY: each pointer is to one whole value.
    unsafe {
        gives(
            point,
            |point| ossicle_transform_point(matrix, point.cast()),
            (moved, saturation),
        );
        gives(
            psx::Matrix::IDENTITY,
            |to| ossicle_sgl_to_psx(matrix, to, 1, point[0].to_bits()),
            (flat, held),
        );
    }
}

unsafe fn change_bone(bone: Transform, inner: &Transform, axis: usize, angle: i16) -> Transform {
    let (mut rotated, turn) = (bone, Angle::from_bits(angle));
    rotated.rotate(AXES[axis], turn);
    let set = Transform {
        rotation: quaternion::from_axis_angle(inner.scale, turn),
        ..bone
    };
    let twist = quaternion::twist(inner.rotation, AXES[axis]).to_bits();
    // SAFETY: each pointer is to one whole value.
    unsafe {
        gives(
            bone,
            |bone| ossicle_rotate(bone, axis as u32, angle),
            (rotated, Saturation::InRange),
        );
        gives(
            bone,
            |bone| ossicle_set_axis_angle(bone, inner.scale.as_ptr().cast(), angle),
            (set, Saturation::InRange),
        );
        gives(
            0,
            |angle| ossicle_twist(inner, axis as u32, angle),
            (twist, Saturation::InRange),
        );
        gives(
            rotated,
            |outer| ossicle_compose(outer, inner),
            rotated.compose(inner),
        )
    }
}

/// Asserts that `c` turns `value` into what is expected, and gives that.
#[track_caller]
fn gives<T: Copy + PartialEq + std::fmt::Debug>(
    value: T,
    c: impl FnOnce(*mut T) -> i32,
    (expected, saturation): (T, Saturation),
) -> T {
    written(
        &[value],
        value,
        |value, _| c(value),
        |value| {
            value[0] = expected;
            Some(Ok(saturation))
        },
    )[0]
}
