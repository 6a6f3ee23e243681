//! Mixing local poses, in place.

use crate::math::quaternion;
use crate::math::scalar::{WHOLE_WEIGHT, lerp};
use crate::math::vector::{self, Vector};
use crate::skeleton::same_bone_count;
use crate::{Error, Saturation, Skeleton, Transform, pose};
use core::slice;
use fixed::types::{I16F16, U1F15};

/// A share from zero to one. More than one counts as one.
pub type Weight = U1F15;

/// Moves each bone of `pose` toward `other` by `weight`.
///
/// Rotations take the shortest arc and are normalised, within 2⁻¹³ a component. Translations and
/// scales are linear, rounded down. Weights of zero and one are exact. A bone costs at most 33
/// multiplications and no division; values that are equal in both poses cost none.
///
/// # Errors
/// [`Error::BoneCountMismatch`] if the lengths differ.
pub fn blend(pose: &mut [Transform], other: &[Transform], weight: Weight) -> Result<(), Error> {
    same_bone_count(pose.len(), other.len())?;
    blend_bones(pose, other, widen(weight));
    Ok(())
}

/// As [`blend`], with each bone's weight multiplied by its entry of `mask`.
///
/// # Errors
/// [`Error::BoneCountMismatch`] if the three lengths differ.
pub fn blend_masked(
    pose: &mut [Transform],
    other: &[Transform],
    weight: Weight,
    mask: &[Weight],
) -> Result<(), Error> {
    same_bone_count(pose.len(), other.len())?;
    same_bone_count(pose.len(), mask.len())?;
    for ((bone, other), &share) in pose.iter_mut().zip(other).zip(mask) {
        blend_bone(bone, other, masked(weight, share));
    }
    Ok(())
}

/// Turns `pose` into an additive layer: what [`add`] must add to `reference` to give it back.
///
/// The rotation is within 2⁻¹³ a component, and the scale is a quotient rounded toward zero. A
/// bone costs one quaternion product, and three 64-bit divisions if the reference is scaled.
///
/// # Errors
/// [`Error::BoneCountMismatch`] if the lengths differ.
pub fn subtract(pose: &mut [Transform], reference: &[Transform]) -> Result<Saturation, Error> {
    same_bone_count(pose.len(), reference.len())?;
    let mut saturation = Saturation::InRange;
    for (bone, reference) in pose.iter_mut().zip(reference) {
        let undo = quaternion::conjugate(reference.rotation);
        bone.rotation = quaternion::multiply(undo, bone.rotation);
        bone.translation =
            vector::subtract(&bone.translation, &reference.translation, &mut saturation);
        vector::unscale(&mut bone.scale, &reference.scale, &mut saturation);
    }
    Ok(saturation)
}

/// Adds `weight` of an additive `layer` to `pose`: rotations turn about the bone's own axes,
/// translations add and scales multiply.
///
/// It rounds and costs as a [`blend`] and one quaternion product.
///
/// # Errors
/// [`Error::BoneCountMismatch`] if the lengths differ.
pub fn add(
    pose: &mut [Transform],
    layer: &[Transform],
    weight: Weight,
) -> Result<Saturation, Error> {
    same_bone_count(pose.len(), layer.len())?;
    let mut saturation = Saturation::InRange;
    for (bone, layer) in pose.iter_mut().zip(layer) {
        add_bone(bone, layer, widen(weight), &mut saturation);
    }
    Ok(saturation)
}

/// As [`add`], with each bone's weight multiplied by its entry of `mask`.
///
/// # Errors
/// [`Error::BoneCountMismatch`] if the three lengths differ.
pub fn add_masked(
    pose: &mut [Transform],
    layer: &[Transform],
    weight: Weight,
    mask: &[Weight],
) -> Result<Saturation, Error> {
    same_bone_count(pose.len(), layer.len())?;
    same_bone_count(pose.len(), mask.len())?;
    let mut saturation = Saturation::InRange;
    for ((bone, layer), &share) in pose.iter_mut().zip(layer).zip(mask) {
        add_bone(bone, layer, masked(weight, share), &mut saturation);
    }
    Ok(saturation)
}

impl Skeleton<'_> {
    /// Writes a mask that is one for `bone` and all that hangs from it, and zero elsewhere.
    /// One step a bone.
    ///
    /// # Errors
    /// [`Error::NoSuchBone`], or [`Error::PoseTooSmall`] if `mask` is shorter than the skeleton.
    pub fn mask_from(&self, bone: usize, mask: &mut [Weight]) -> Result<(), Error> {
        let mask = pose::bones(mask, self.bone_count())?;
        mask.get(bone).ok_or(Error::NoSuchBone { index: bone })?;
        self.descend(mask, &Weight::ZERO, |number, &inherited, weight| {
            *weight = if number == bone {
                Weight::ONE
            } else {
                inherited
            };
        });
        Ok(())
    }
}

/// `weight` out of [`WHOLE_WEIGHT`].
fn widen(weight: Weight) -> u32 {
    u32::from(weight.min(Weight::ONE).to_bits()) << 1
}

fn masked(weight: Weight, share: Weight) -> u32 {
    (widen(weight) * (widen(share) >> 1)) >> 15
}

/// The one copy of the blending code, which single bones go through too.
#[inline(never)]
fn blend_bones(pose: &mut [Transform], other: &[Transform], weight: u32) {
    let bones = pose.iter_mut().zip(other);
    match weight {
        0 => {}
        WHOLE_WEIGHT.. => bones.for_each(|(bone, other)| *bone = *other),
        _ => {
            for (bone, other) in bones {
                quaternion::nlerp_any_length(&mut bone.rotation, &other.rotation, weight);
                blend_vector(&mut bone.translation, &other.translation, weight);
                blend_vector(&mut bone.scale, &other.scale, weight);
            }
        }
    }
}

fn blend_bone(bone: &mut Transform, other: &Transform, weight: u32) {
    blend_bones(slice::from_mut(bone), slice::from_ref(other), weight);
}

#[inline(always)]
fn blend_vector([x, y, z]: &mut Vector, other: &Vector, weight: u32) {
    let blend = |from: &mut I16F16, to: I16F16| {
        if *from != to {
            *from = I16F16::from_bits(lerp(from.to_bits(), to.to_bits(), weight));
        }
    };
    blend(x, other[0]);
    blend(y, other[1]);
    blend(z, other[2]);
}

fn add_bone(bone: &mut Transform, layer: &Transform, weight: u32, saturation: &mut Saturation) {
    if weight == 0 {
        return;
    }
    let mut share = Transform::IDENTITY;
    blend_bone(&mut share, layer, weight);
    bone.rotation = quaternion::multiply(bone.rotation, share.rotation);
    bone.translation = vector::add(&bone.translation, &share.translation, saturation);
    vector::scale(&mut bone.scale, &share.scale, saturation);
}
