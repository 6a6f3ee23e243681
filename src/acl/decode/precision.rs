//! The last step of decoding: rounding into a narrow or a wide pose.

use super::number::{UNIT_BIAS, Weight, exponent, significand, units, with_sign};
use super::rotation::{Arc, Quaternion, normalize};
use super::vector::Vector;
use crate::acl::Kind;
use crate::math::{float, quaternion};
use crate::{Saturation, Transform, WideTransform};
use fixed::types::{I2F14, I2F30, I16F16, I40F24};

/// Some bones of a pose, and whether all that was written to them fitted.
pub(in crate::acl) struct Window<'p, T> {
    pub(in crate::acl) first: usize,
    pub(in crate::acl) bones: &'p mut [T],
    pub(in crate::acl) saturation: Saturation,
}

/// [`Transform`] or [`WideTransform`].
pub(in crate::acl) trait Precision: Copy + From<Transform> {
    /// Sets the rotation as it is.
    fn set_rotation(&mut self, rotation: Quaternion);

    /// Sets the rotation that is `weight` of the way along `arc`, normalised.
    fn set_rotation_on(&mut self, arc: &Arc, weight: Weight);

    /// Sets the translation or the scale from the bits of three floats.
    fn set_floats(&mut self, kind: Kind, floats: [u32; 3], saturation: &mut Saturation);

    /// Sets the translation or the scale that is `weight` of the way between two keys.
    fn set_between(
        &mut self,
        kind: Kind,
        keys: &[Vector; 2],
        weight: Weight,
        saturation: &mut Saturation,
    );
}

impl<'p, T> Window<'p, T> {
    /// Bones from number `first` on.
    pub(in crate::acl) fn new(first: usize, bones: &'p mut [T]) -> Self {
        Self {
            first,
            bones,
            saturation: Saturation::InRange,
        }
    }

    /// Bone number `bone`, if it is in the window, and where to report its saturation.
    #[inline(always)]
    pub(super) fn get(&mut self, bone: usize) -> Option<(&mut T, &mut Saturation)> {
        Some((
            self.bones.get_mut(bone.wrapping_sub(self.first))?,
            &mut self.saturation,
        ))
    }
}

#[inline(always)]
fn vector_of<'t, T>(kind: Kind, translation: &'t mut T, scale: &'t mut T) -> &'t mut T {
    if kind == Kind::Scale {
        scale
    } else {
        translation
    }
}

impl Precision for Transform {
    #[inline(always)]
    fn set_rotation(&mut self, rotation: Quaternion) {
        for (narrow, value) in self.rotation.iter_mut().zip(rotation) {
            *narrow = I2F14::from_bits((((value >> 14) + 1) >> 1) as i16);
        }
    }

    #[inline(never)]
    fn set_rotation_on(&mut self, arc: &Arc, weight: Weight) {
        self.set_rotation(normalize(arc.point(weight)));
    }

    #[inline(always)]
    fn set_floats(&mut self, kind: Kind, floats: [u32; 3], saturation: &mut Saturation) {
        let vector = vector_of(kind, &mut self.translation, &mut self.scale);
        for (narrow, bits) in vector.iter_mut().zip(floats) {
            *narrow = I16F16::from_bits(narrow_float(bits, saturation));
        }
    }

    #[inline(never)]
    fn set_between(
        &mut self,
        kind: Kind,
        [from, to]: &[Vector; 2],
        weight: Weight,
        saturation: &mut Saturation,
    ) {
        let Vector { units, exponent } = from.lerp(to, weight);
        let vector = vector_of(kind, &mut self.translation, &mut self.scale);
        // The shift keeps one bit more than 16.16 does, to round with.
        let shift = (UNIT_BIAS - 17).wrapping_sub(exponent);
        for (narrow, value) in vector.iter_mut().zip(units) {
            *narrow = I16F16::from_bits(match value.checked_shr(shift) {
                Some(halves) => halves.wrapping_add(1) >> 1,
                None => narrow_large(value, exponent, saturation),
            });
        }
    }
}

/// The float with these `bits` as 16.16, rounded to nearest.
#[inline(always)]
fn narrow_float(bits: u32, saturation: &mut Saturation) -> i32 {
    /// The exponent field at which the significand has 17 fraction bits.
    const LARGEST: u32 = 141;
    let shift = LARGEST.wrapping_sub(exponent(bits));
    match significand(bits).checked_shr(shift) {
        Some(halves) => with_sign((halves + 1) >> 1, bits),
        None if shift <= LARGEST => 0,
        None => narrow_large(units(bits, exponent(bits)), exponent(bits), saturation),
    }
}

/// As 16.16, a value whose units are no finer than that.
#[cold]
#[inline(never)]
fn narrow_large(value: i32, exponent: u32, saturation: &mut Saturation) -> i32 {
    let shift = exponent.wrapping_sub(UNIT_BIAS - 16);
    let shifted = value.unbounded_shl(shift);
    if shifted.unbounded_shr(shift) == value {
        return shifted;
    }
    *saturation = Saturation::Saturated;
    if value < 0 { i32::MIN } else { i32::MAX }
}

impl Precision for WideTransform {
    fn set_rotation(&mut self, rotation: Quaternion) {
        self.rotation = rotation.map(|value| I2F30::from_bits(value.saturating_mul(2)));
    }

    fn set_rotation_on(&mut self, arc: &Arc, weight: Weight) {
        self.rotation = quaternion::normalize_wide(arc.point(weight).map(i64::from));
    }

    fn set_floats(&mut self, kind: Kind, floats: [u32; 3], saturation: &mut Saturation) {
        *vector_of(kind, &mut self.translation, &mut self.scale) =
            floats.map(|bits| wide(float::to_fixed(bits, 24), bits.cast_signed(), saturation));
    }

    fn set_between(
        &mut self,
        kind: Kind,
        [from, to]: &[Vector; 2],
        weight: Weight,
        saturation: &mut Saturation,
    ) {
        let Vector { units, exponent } = from.lerp(to, weight);
        *vector_of(kind, &mut self.translation, &mut self.scale) = units.map(|value| {
            // Eight spare fraction bits make every shift one to the left.
            let shift = exponent.wrapping_sub(UNIT_BIAS - 32).min(96);
            let rounded = (i128::from(value) << shift).saturating_add(1 << 7) >> 8;
            wide(i64::try_from(rounded).ok(), value, saturation)
        });
    }
}

/// The 40.24 value with these `bits`, or without any the end of the range on the side of `sign`.
fn wide(bits: Option<i64>, sign: i32, saturation: &mut Saturation) -> I40F24 {
    bits.map(I40F24::from_bits).unwrap_or_else(|| {
        *saturation = Saturation::Saturated;
        if sign < 0 { I40F24::MIN } else { I40F24::MAX }
    })
}
