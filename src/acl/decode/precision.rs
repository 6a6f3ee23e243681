//! The last step of decoding: rounding into a narrow or a wide pose.

use super::floats::units_by_call;
use super::number::{UNIT_BIAS, Value, part, short_part};
use super::rotation::{self, normalize, on_chord};
use super::vector::on_line;
use crate::acl::Kind;
use crate::acl::words::exponent;
use crate::math::{float, quaternion};
use crate::{Saturation, Transform, WideTransform};
use fixed::types::{I2F14, I2F30, I16F16, I40F24};

/// Some bones of a pose, the moment that they show, and whether all written to them fitted.
pub(in crate::acl) struct Window<'p, T> {
    pub(in crate::acl) saturation: Saturation,
    pub(super) first: usize,
    pub(super) bones: &'p mut [T],
    /// The way from one key to the next, out of 2³².
    pub(in crate::acl) fraction: u32,
}

/// [`Transform`] or [`WideTransform`].
pub(in crate::acl) trait Precision: Copy + From<Transform> {
    /// A component of a translation or a scale.
    type Scalar;

    /// The translation or the scale.
    fn vector(&mut self, kind: Kind) -> &mut [Self::Scalar; 3];

    /// Sets the rotation as it is.
    fn set_rotation(&mut self, rotation: Value);

    /// Sets the unit rotation `fraction` / 2³² of the way between two keys.
    fn blend_rotation(&mut self, keys: &[Value; 2], fraction: u32);

    /// The float with these `bits`, rounded to nearest. `None` if it is too large.
    fn from_float(bits: u32) -> Option<Self::Scalar>;

    /// So many units of a shared `exponent`, rounded to nearest.
    fn from_units(value: i32, exponent: u32, saturation: &mut Saturation) -> Self::Scalar;
}

impl<'p, T: Precision> Window<'p, T> {
    /// Bones from number `first` on.
    pub(in crate::acl) fn new(first: usize, bones: &'p mut [T]) -> Self {
        Self {
            saturation: Saturation::InRange,
            first,
            bones,
            fraction: 0,
        }
    }

    /// The numbers of the bones in the window.
    pub(super) fn numbers(&self) -> core::ops::Range<usize> {
        self.first..self.first + self.bones.len()
    }

    #[inline]
    pub(super) fn contains(&self, bone: usize) -> bool {
        bone.wrapping_sub(self.first) < self.bones.len()
    }

    /// Copies the bones of the window from a `whole` pose.
    #[inline]
    pub(super) fn copy_from(&mut self, whole: &[Transform]) {
        copy_bones(self.bones, whole.get(self.first..).unwrap_or_default());
    }

    /// Bone number `bone`, if it is in the window.
    #[inline]
    pub(super) fn bone(&mut self, bone: usize) -> Option<&mut T> {
        self.bones.get_mut(bone.wrapping_sub(self.first))
    }

    /// Sets a sub-track as it is, from the bits of its usable floats, w last. Like `blend`, this
    /// ignores a bone outside the window.
    #[inline(never)]
    pub(super) fn set_floats(&mut self, bone: usize, kind: Kind, bits: &[u32; 4]) {
        let Some(bone) = self.bones.get_mut(bone.wrapping_sub(self.first)) else {
            return;
        };
        if kind == Kind::Rotation {
            bone.set_rotation(bits.map(|bits| units_by_call(bits, rotation::EXPONENT)));
        } else {
            for (scalar, &bits) in bone.vector(kind).iter_mut().zip(bits) {
                *scalar = saturating_float::<T>(bits, &mut self.saturation);
            }
        }
    }

    /// Sets a sub-track to the blend of two keys.
    #[inline]
    pub(super) fn blend(&mut self, bone: usize, keys: &[Value; 2], kind: Kind) {
        if let Some(bone) = self.bones.get_mut(bone.wrapping_sub(self.first)) {
            match kind {
                Kind::Rotation => bone.blend_rotation(keys, self.fraction),
                _ => {
                    blend_vector::<T>(bone.vector(kind), keys, self.fraction, &mut self.saturation)
                }
            }
        }
    }
}

#[inline(never)]
fn copy_bones<T: Precision>(bones: &mut [T], sources: &[Transform]) {
    for (bone, source) in bones.iter_mut().zip(sources) {
        *bone = T::from(*source);
    }
}

#[inline(never)]
fn saturating_float<T: Precision>(bits: u32, saturation: &mut Saturation) -> T::Scalar {
    let exponent = exponent(bits);
    T::from_float(bits)
        .unwrap_or_else(|| T::from_units(units_by_call(bits, exponent), exponent, saturation))
}

#[inline(never)]
fn blend_vector<T: Precision>(
    vector: &mut [T::Scalar; 3],
    keys: &[Value; 2],
    fraction: u32,
    saturation: &mut Saturation,
) {
    let (units, exponent) = on_line(keys, fraction);
    for (scalar, value) in vector.iter_mut().zip(units) {
        *scalar = T::from_units(value, exponent, saturation);
    }
}

impl Precision for Transform {
    type Scalar = I16F16;

    #[inline]
    fn vector(&mut self, kind: Kind) -> &mut [I16F16; 3] {
        if kind == Kind::Scale {
            &mut self.scale
        } else {
            &mut self.translation
        }
    }

    #[inline]
    fn set_rotation(&mut self, rotation: Value) {
        for (narrow, value) in self.rotation.iter_mut().zip(rotation) {
            *narrow = I2F14::from_bits((value.wrapping_add(1 << 14) >> 15) as i16);
        }
    }

    #[inline(never)]
    fn blend_rotation(&mut self, keys: &[Value; 2], fraction: u32) {
        let rounded = ((fraction >> 15) + 1) >> 1;
        self.set_rotation(normalize(on_chord(keys, |way| short_part(way, rounded))));
    }

    #[inline]
    fn from_float(bits: u32) -> Option<I16F16> {
        float::to_narrow(bits)
    }

    #[inline]
    fn from_units(value: i32, exponent: u32, saturation: &mut Saturation) -> I16F16 {
        I16F16::from_bits(
            match value.checked_shr((UNIT_BIAS - 17).wrapping_sub(exponent)) {
                Some(halves) => halves.wrapping_add(1) >> 1,
                None => narrow_large(value, exponent, saturation),
            },
        )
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
    type Scalar = I40F24;

    fn vector(&mut self, kind: Kind) -> &mut [I40F24; 3] {
        if kind == Kind::Scale {
            &mut self.scale
        } else {
            &mut self.translation
        }
    }

    fn set_rotation(&mut self, rotation: Value) {
        self.rotation = rotation.map(|value| I2F30::from_bits(value.saturating_mul(2)));
    }

    fn blend_rotation(&mut self, keys: &[Value; 2], fraction: u32) {
        let direction = on_chord(keys, |way| part(way, fraction));
        self.rotation = quaternion::normalize_wide(direction.map(i64::from));
    }

    fn from_float(bits: u32) -> Option<I40F24> {
        float::to_fixed(bits, 24).map(I40F24::from_bits)
    }

    fn from_units(value: i32, exponent: u32, saturation: &mut Saturation) -> I40F24 {
        // Eight spare fraction bits make every shift one to the left.
        let shift = exponent.wrapping_sub(UNIT_BIAS - 32).min(96);
        let rounded = (i128::from(value) << shift).saturating_add(1 << 7) >> 8;
        let held = rounded.max(i64::MIN.into()).min(i64::MAX.into());
        if held != rounded {
            *saturation = Saturation::Saturated;
        }
        I40F24::from_bits(held as i64)
    }
}
