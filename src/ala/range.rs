//! Turns keys into translations and scales: the file's floats, applied with integer code.

use super::storage::Key;
use crate::Saturation;
use crate::math::{float, scalar};
use bytemuck::{Pod, Zeroable};
use fixed::types::{I16F16, I40F24};

/// A step's rounding error grows with the key, so it needs 16 bits more than a result and a margin.
const FRACTION_BITS: i32 = 48;
const WIDE_FRACTION_BITS: i32 = 24;
const NOT_FINITE_EXPONENT: i32 = 0xFF;

/// What the keys of a translation or scale mean: `offset + key × step` on each axis, or the offset
/// alone on a bone with no such track. The values are the bits of `f32`s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Range {
    /// The value of a key of zero.
    pub offset: [u32; 3],
    /// What each unit of a key adds. Often junk where there is no track.
    pub step: [u32; 3],
}

/// A [`Range`] whose every key fits 16.16, in pieces that need only 32-bit products.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NarrowRange([NarrowAxis; 3]);

/// The offset and step in 16.16, and the bits below those in groups of sixteen.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct NarrowAxis {
    offset: i32,
    step: i32,
    offset_middle: u32,
    step_middle: u16,
    step_low: u16,
}

impl Range {
    /// Whether the floats that playback uses are finite.
    pub(super) fn is_finite(&self, has_track: bool) -> bool {
        let finite = |bits: &[u32; 3]| bits.iter().copied().all(is_finite);
        finite(&self.offset) && (!has_track || finite(&self.step))
    }

    /// The value of `key`, rounded to nearest.
    pub(super) fn wide(&self, key: &Key<3>, saturation: &mut Saturation) -> [I40F24; 3] {
        let mut vector = [I40F24::ZERO; 3];
        let axes = self.offset.iter().zip(&self.step).zip(key);
        for (value, ((&offset, &step), &key)) in vector.iter_mut().zip(axes) {
            *value = wide_axis(offset, step, u16::from_le_bytes(key), saturation);
        }
        vector
    }

    /// The value of a bone with no track.
    pub(super) fn wide_offset(&self, saturation: &mut Saturation) -> [I40F24; 3] {
        self.offset
            .map(|offset| I40F24::from_bits(offset_bits(offset, WIDE_FRACTION_BITS, saturation)))
    }

    /// The value of a bone with no track.
    pub(super) fn narrow_offset(&self, saturation: &mut Saturation) -> [I16F16; 3] {
        self.offset.map(|offset| {
            float::to_narrow(offset).unwrap_or_else(|| {
                I16F16::from_bits(saturation.clamp(offset_bits(
                    offset,
                    16,
                    &mut Saturation::InRange,
                )))
            })
        })
    }
}

impl NarrowRange {
    pub(super) fn new(range: &Range) -> Option<Self> {
        let mut axes = [NarrowAxis::zeroed(); 3];
        for (axis, (&offset, &step)) in axes.iter_mut().zip(range.offset.iter().zip(&range.step)) {
            *axis = NarrowAxis::new(offset, step)?;
        }
        Some(Self(axes))
    }

    /// The value of `key`, rounded to nearest.
    #[inline]
    pub(super) fn at(&self, &[key_x, key_y, key_z]: &Key<3>) -> [I16F16; 3] {
        let [x, y, z] = &self.0;
        [x.at(key_x), y.at(key_y), z.at(key_z)].map(I16F16::from_bits)
    }

    /// `weight` / 2¹⁶ of the way between the values of two keys.
    #[inline]
    pub(super) fn between(&self, from: &Key<3>, to: &Key<3>, weight: u32) -> [I16F16; 3] {
        let mut vector = [I16F16::ZERO; 3];
        let axes = self.0.iter().zip(from.iter().zip(to));
        for (value, (axis, (&from, &to))) in vector.iter_mut().zip(axes) {
            *value = I16F16::from_bits(scalar::lerp(axis.at(from), axis.at(to), weight));
        }
        vector
    }
}

impl NarrowAxis {
    fn new(offset: u32, step: u32) -> Option<Self> {
        const HALF_UNIT: i64 = 1 << (FRACTION_BITS - 17);
        let offset = float::to_fixed(offset, FRACTION_BITS)?.checked_add(HALF_UNIT)?;
        let step = float::to_fixed(step, FRACTION_BITS)?;
        // 16.48 has the range of 16.16, so all keys fit if the last one does.
        offset.checked_add(step.checked_mul(u16::MAX.into())?)?;
        Some(Self {
            offset: (offset >> 32) as i32,
            step: (step >> 32) as i32,
            offset_middle: ((offset >> 16) as u16).into(),
            step_middle: (step >> 16) as u16,
            step_low: step as u16,
        })
    }

    #[inline]
    fn at(&self, key: [u8; 2]) -> i32 {
        let key = u32::from(u16::from_le_bytes(key));
        let low = (key * u32::from(self.step_low)) >> 16;
        // At most (2¹⁶ − 1)² + 2 (2¹⁶ − 1), which is 2³² − 1.
        let middle = (key * u32::from(self.step_middle) + low).wrapping_add(self.offset_middle);
        (self
            .offset
            .wrapping_add(self.step.wrapping_mul(key.cast_signed())))
        .wrapping_add_unsigned(middle >> 16)
    }
}

/// Rounds to nearest, halves upward.
pub(super) fn narrow(wide: [I40F24; 3], saturation: &mut Saturation) -> [I16F16; 3] {
    wide.map(|value| {
        I16F16::from_bits(saturation.clamp(value.to_bits().saturating_add(1 << 7) >> 8))
    })
}

pub(super) fn is_finite(bits: u32) -> bool {
    exponent(bits) != NOT_FINITE_EXPONENT
}

pub(super) fn exponent(bits: u32) -> i32 {
    (bits >> 23 & 0xFF).cast_signed()
}

fn offset_bits(offset: u32, fraction_bits: i32, saturation: &mut Saturation) -> i64 {
    float::to_fixed(offset, fraction_bits)
        .unwrap_or_else(|| saturate(offset.cast_signed() < 0, saturation))
}

/// Narrows only the sum, since a far offset can have keys that are in range.
fn wide_axis(offset: u32, step: u32, key: u16, saturation: &mut Saturation) -> I40F24 {
    let whole_bits = (exponent(offset) - 126).max(exponent(step) - 126 + 16);
    // Each term then stays below 2⁶², whatever the floats.
    let fraction_bits = FRACTION_BITS.min(62 - whole_bits);
    let fixed = |bits| float::to_fixed(bits, fraction_bits).unwrap_or_default();
    let sum = fixed(offset).wrapping_add(fixed(step).wrapping_mul(key.into()));
    I40F24::from_bits(match fraction_bits - WIDE_FRACTION_BITS {
        excess @ 1..64 => ((sum >> (excess - 1)) + 1) >> 1,
        _ if sum == 0 => 0,
        lack @ -63..=0 if sum << -lack >> -lack == sum => sum << -lack,
        _ => saturate(sum < 0, saturation),
    })
}

fn saturate(is_negative: bool, saturation: &mut Saturation) -> i64 {
    *saturation = Saturation::Saturated;
    if is_negative { i64::MIN } else { i64::MAX }
}
