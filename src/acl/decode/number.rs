//! Floats as integers with a shared exponent, and products from 16-bit halves.

use crate::acl::words::exponent;
use crate::math::scalar::HAS_WIDE_MULTIPLIER;

/// With a shared exponent `e`, an integer counts units of 2^(`e` − `UNIT_BIAS`). A float whose
/// exponent field is `e` then stays below 2²⁹, which leaves room for sums and differences.
pub(super) const UNIT_BIAS: u32 = 155;

/// A sub-track's value in one key: a quaternion, or a vector's x, y and z and their exponent.
pub(super) type Value = [i32; 4];

/// The float with these `bits` in units of the `shared` exponent, which may be up to 2 below its
/// own. Rounds toward zero.
#[inline]
pub(super) fn units(bits: u32, shared: u32) -> i32 {
    let shift = (shared + 3).wrapping_sub(exponent(bits));
    match significand(bits).checked_shr(shift) {
        Some(magnitude) => with_sign(magnitude, bits),
        None => 0,
    }
}

/// The float's 24 significant bits, at the top of a word.
#[inline]
fn significand(bits: u32) -> u32 {
    bits << 8 | 1 << 31
}

/// `magnitude` with the sign of the float with these `bits`.
#[inline]
fn with_sign(magnitude: u32, bits: u32) -> i32 {
    let sign = bits.cast_signed() >> 31;
    (magnitude.cast_signed() ^ sign).wrapping_sub(sign)
}

/// `value` × `fraction` / 2¹⁶, for a fraction up to 2¹⁶, rounded down.
#[inline]
pub(super) fn short_part(value: i32, fraction: u32) -> i32 {
    if HAS_WIDE_MULTIPLIER {
        return ((i64::from(fraction.cast_signed()) * i64::from(value)) >> 16) as i32;
    }
    let fine = (value.cast_unsigned() & 0xFFFF).wrapping_mul(fraction) >> 16;
    (value >> 16)
        .wrapping_mul(fraction.cast_signed())
        .wrapping_add_unsigned(fine)
}

/// `value` × `fraction` / 2³², up to 3 too low.
#[inline]
pub(super) fn part(value: i32, fraction: u32) -> i32 {
    let fine = (value >> 16) * (fraction & 0xFFFF).cast_signed();
    short_part(value, fraction >> 16).wrapping_add(fine >> 16)
}
