//! Blending poses, and carrying them into model space.

use crate::buffer;
use crate::skeleton::Skeleton;
use crate::status::{self, Status};
use crate::storage;
use ossicle::fixed::types::I16F16;
use ossicle::math::{psx::Matrix as PsxMatrix, sgl::Matrix as SglMatrix};
use ossicle::playback::{self, Weight};
use ossicle::{Saturation, Transform};

/// A whole share of a blend. More counts as this.
pub const OSSICLE_WEIGHT_ONE: u16 = 32768;

/// Moves each bone of `pose` toward `other` by `weight`, rotations along the shortest arc.
///
/// `mask` may be null. Otherwise it has a weight for each bone, which multiplies `weight`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_blend(
    pose: *mut Transform,
    other: *const Transform,
    bone_count: usize,
    weight: u16,
    mask: *const u16,
) -> Status {
    status::of(|| {
        // SAFETY: the promise of size.
        let (other, pose) = unsafe { buffer::pair(other, pose, bone_count) }?;
        let weight = Weight::from_bits(weight);
        if mask.is_null() {
            return Ok(playback::blend(pose, other, weight)?);
        }
        // SAFETY: the promises of size and no sharing. A `Weight` is a transparent `u16`.
        let mask = unsafe { buffer::input(mask.cast(), bone_count) }?;
        Ok(playback::blend_masked(pose, other, weight, mask)?)
    })
}

/// Writes a mask for `ossicle_blend` that is one for `bone` and all that hangs from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_mask_from(
    skeleton: *const Skeleton,
    bone: usize,
    mask: *mut u16,
    bone_count: usize,
) -> Status {
    // SAFETY: all four promises. A `Weight` is a transparent `u16`.
    status::of(|| unsafe {
        Ok(storage::get(skeleton)?.mask_from(bone, buffer::output(mask.cast(), bone_count)?)?)
    })
}

/// Writes each bone's transform in model space. Transforms cannot shear, so under a parent that is
/// scaled unevenly use matrices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_model_transforms(
    skeleton: *const Skeleton,
    pose: *const Transform,
    model: *mut Transform,
    bone_count: usize,
) -> Status {
    // SAFETY: all four promises.
    status::of(|| unsafe {
        let (pose, model) = buffer::pair(pose, model, bone_count)?;
        Ok(storage::get(skeleton)?.model_transforms(pose, model)?)
    })
}

/// Writes each bone's model-space matrix for SGL, rounded to nearest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_sgl_matrices(
    skeleton: *const Skeleton,
    pose: *const Transform,
    model: *mut SglMatrix,
    bone_count: usize,
) -> Status {
    // SAFETY: all four promises.
    status::of(|| unsafe {
        let (pose, model) = buffer::pair(pose, model, bone_count)?;
        Ok(storage::get(skeleton)?.sgl_matrices(pose, model)?)
    })
}

/// Writes each bone's model-space matrix for the GTE, rounded to nearest. Its translations are
/// whole numbers, so they are first multiplied by `units`, in 16.16, as your vertices must be.
/// A header from `ossicle embed` has units that suit its character, as `NAME_PSX_UNITS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_psx_matrices(
    skeleton: *const Skeleton,
    pose: *const Transform,
    model: *mut PsxMatrix,
    bone_count: usize,
    units: i32,
) -> Status {
    // SAFETY: all four promises.
    status::of(|| unsafe {
        let (pose, model) = buffer::pair(pose, model, bone_count)?;
        Ok(storage::get(skeleton)?.psx_matrices(pose, I16F16::from_bits(units), model)?)
    })
}

/// Writes, for each bone, the matrix from model space into the bone's own at rest. Call it once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_inverse_bind_matrices(
    skeleton: *const Skeleton,
    inverse_bind: *mut SglMatrix,
    bone_count: usize,
) -> Status {
    // SAFETY: all four promises.
    status::of(|| unsafe {
        let inverse_bind = buffer::output(inverse_bind, bone_count)?;
        Ok(storage::get(skeleton)?.inverse_bind_matrices(inverse_bind)?)
    })
}

/// Turns each model-space matrix into the one that moves a vertex from where it was modelled to
/// where its bone now holds it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_to_skinning_matrices(
    model: *mut SglMatrix,
    inverse_bind: *const SglMatrix,
    bone_count: usize,
) -> Status {
    status::of(|| {
        // SAFETY: the promise of size.
        let (inverse_bind, model) = unsafe { buffer::pair(inverse_bind, model, bone_count) }?;
        Ok(playback::to_skinning_matrices(model, inverse_bind)?)
    })
}

/// Rewrites matrices for the GTE, such as those for skinning. It rounds to nearest, and takes
/// `units` as `ossicle_psx_matrices` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_sgl_to_psx(
    from: *const SglMatrix,
    to: *mut PsxMatrix,
    count: usize,
    units: i32,
) -> Status {
    status::of(|| {
        // SAFETY: the promise of size.
        let (from, to) = unsafe { buffer::pair(from, to, count) }?;
        let mut saturation = Saturation::InRange;
        for (from, to) in from.iter().zip(to) {
            let (nearest, held) = PsxMatrix::from_sgl(from, I16F16::from_bits(units));
            (*to, saturation) = (nearest, saturation | held);
        }
        Ok(saturation)
    })
}

/// Moves a point by `matrix`, in place. `xyz` is three 16.16 numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_transform_point(
    matrix: *const SglMatrix,
    xyz: *mut i32,
) -> Status {
    // SAFETY: the promise of size. An `I16F16` is a transparent `i32`.
    status::of(|| unsafe {
        let point = xyz.cast::<[I16F16; 3]>();
        let (moved, saturation) =
            playback::transform_point(&buffer::read(matrix)?, buffer::read(point)?);
        buffer::write(point, moved)?;
        Ok(saturation)
    })
}
