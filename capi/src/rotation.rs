//! Rotating and composing transforms, and inverse kinematics.

use crate::buffer;
use crate::skeleton::Skeleton;
use crate::status::{self, Failure, OSSICLE_BAD_ARGUMENT, Status};
use crate::storage;
use ossicle::math::quaternion;
use ossicle::{Angle, Transform};

/// One of the `OSSICLE_AXIS_` constants. Rotations about it are right-handed.
pub type Axis = u32;

/// Along X.
pub const OSSICLE_AXIS_X: Axis = 0;
/// Along Y.
pub const OSSICLE_AXIS_Y: Axis = 1;
/// Along Z.
pub const OSSICLE_AXIS_Z: Axis = 2;
/// Against X.
pub const OSSICLE_AXIS_MINUS_X: Axis = 3;
/// Against Y.
pub const OSSICLE_AXIS_MINUS_Y: Axis = 4;
/// Against Z.
pub const OSSICLE_AXIS_MINUS_Z: Axis = 5;

/// Rotates a bone about its own `axis`. An angle has 65536 steps to a turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_rotate(bone: *mut Transform, axis: Axis, angle: i16) -> Status {
    // SAFETY: the promise of size.
    status::of(|| unsafe {
        let mut rotated = buffer::read(bone)?;
        rotated.rotate(named(axis)?, Angle::from_bits(angle));
        buffer::write(bone, rotated)
    })
}

/// Sets a bone's rotation to `angle` about `axis`, three numbers of any length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_set_axis_angle(
    bone: *mut Transform,
    axis: *const i32,
    angle: i16,
) -> Status {
    // SAFETY: the promise of size. An `I16F16` is a transparent `i32`.
    status::of(|| unsafe {
        let rotation =
            quaternion::from_axis_angle(buffer::read(axis.cast())?, Angle::from_bits(angle));
        buffer::write(
            bone,
            Transform {
                rotation,
                ..buffer::read(bone)?
            },
        )
    })
}

/// Tells how far a bone is rotated about `axis`, leaving out how it swings the axis itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_twist(
    bone: *const Transform,
    axis: Axis,
    angle: *mut i16,
) -> Status {
    // SAFETY: the promise of size.
    status::of(|| unsafe {
        buffer::write(
            angle,
            quaternion::twist(buffer::read(bone)?.rotation, named(axis)?).to_bits(),
        )
    })
}

/// Replaces `outer` with the transform that is `inner` and then `outer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_compose(outer: *mut Transform, inner: *const Transform) -> Status {
    // SAFETY: the promise of size.
    status::of(|| unsafe {
        let (both, saturation) = buffer::read(outer)?.compose(&buffer::read(inner)?);
        buffer::write(outer, both).map(|()| saturation)
    })
}

/// Rotates `bone` of a local pose until its own axis `forward` points at `target`, three 16.16
/// numbers in model space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_aim(
    skeleton: *const Skeleton,
    pose: *mut Transform,
    bone_count: usize,
    bone: usize,
    forward: Axis,
    target: *const i32,
) -> Status {
    // SAFETY: all four promises. An `I16F16` is a transparent `i32`.
    status::of(|| unsafe {
        let (forward, target) = (named(forward)?, buffer::read(target.cast())?);
        Ok(
            storage::get(skeleton)?.aim(
                buffer::output(pose, bone_count)?,
                bone,
                forward,
                target,
            )?,
        )
    })
}

/// Bends a limb of a local pose until its end is at `target`, with its middle toward `pole`.
/// `joints` is three bones, such as a shoulder, an elbow and a wrist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_reach(
    skeleton: *const Skeleton,
    pose: *mut Transform,
    bone_count: usize,
    joints: *const usize,
    target: *const i32,
    pole: *const i32,
) -> Status {
    // SAFETY: all four promises. An `I16F16` is a transparent `i32`.
    status::of(|| unsafe {
        let (joints, target, pole) = (
            buffer::read(joints.cast())?,
            buffer::read(target.cast())?,
            buffer::read(pole.cast())?,
        );
        Ok(storage::get(skeleton)?.reach(
            buffer::output(pose, bone_count)?,
            joints,
            target,
            pole,
        )?)
    })
}

pub(crate) fn named(axis: Axis) -> Result<ossicle::Axis, Failure> {
    use ossicle::Axis::{MinusX, MinusY, MinusZ, X, Y, Z};
    let axes = [X, Y, Z, MinusX, MinusY, MinusZ];
    axes.get(axis as usize)
        .copied()
        .ok_or(Failure::Call(OSSICLE_BAD_ARGUMENT))
}
