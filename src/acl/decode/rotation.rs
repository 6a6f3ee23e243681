//! Quaternions with 29 fraction bits: x, y, z, w.
//!
//! They need that many because w is a root: near a half turn, an error of ε in x, y or z becomes
//! one of √(2ε) in w.

use super::number::{UNIT_BIAS, Value, short_part};
use crate::math::root::reciprocal_root;

const FRACTION_BITS: u32 = 29;
const ONE: i32 = 1 << FRACTION_BITS;
/// The shared exponent of every component.
pub(super) const EXPONENT: u32 = UNIT_BIAS - FRACTION_BITS;

/// √|1 − x² − y² − z²|, held to 1.
#[inline(never)]
pub(super) fn rebuild_w(x: i32, y: i32, z: i32) -> i32 {
    let (mut coarse, mut cross) = (0_i32, 0_i32);
    for value in [x, y, z] {
        let (high, low) = (value >> 14, value & 0x3FFF);
        coarse = coarse.wrapping_add(high.wrapping_mul(high));
        cross = cross.wrapping_add(high.wrapping_mul(low));
    }
    let rest = (1_i32 << 30).wrapping_sub(coarse).wrapping_sub(cross >> 13);
    root(rest.unsigned_abs())
}

/// The root of `square`, which has 30 fraction bits, within 2⁻²⁵ and held to 1.
#[inline]
fn root(mut square: u32) -> i32 {
    let mut halvings = 0;
    while square >> 28 == 0 {
        if square == 0 {
            return 0;
        }
        square <<= 2;
        halvings += 1;
    }
    let Some(reciprocal) = reciprocal_root(square) else {
        return ONE;
    };
    // The estimate has 15 fraction bits, so its square is exact. One step of Newton's follows.
    let estimate = (square >> 15).wrapping_mul(reciprocal) >> 15;
    let residue = square
        .wrapping_sub(estimate.wrapping_mul(estimate))
        .cast_signed();
    let correction = (residue >> 4).wrapping_mul(reciprocal.cast_signed()) >> 13;
    (estimate << 14)
        .cast_signed()
        .wrapping_add(correction)
        .wrapping_shr(halvings)
}

/// A point on the shorter chord between two keys, which goes `part` of each component's way. It is
/// not yet of unit length.
#[inline]
pub(super) fn on_chord([from, to]: &[Value; 2], part: impl Fn(i32) -> i32) -> Value {
    let products = from
        .iter()
        .zip(to)
        .map(|(from, to)| (from >> 16) * (to >> 16));
    let nearer;
    // Within the rounding of these short products, only the whole ones tell the sign.
    let [to_x, to_y, to_z, to_w] = if products.fold(0, i32::wrapping_add) >> 17 > 0 {
        to
    } else {
        nearer = nearer_of(to, from);
        &nearer
    };
    let [x, y, z, w] = from;
    let along = |from: &i32, to: &i32| from.wrapping_add(part(to.wrapping_sub(*from)));
    [
        along(x, to_x),
        along(y, to_y),
        along(z, to_z),
        along(w, to_w),
    ]
}

/// `rotation` or its negative, whichever is nearer to `other`.
#[cold]
#[inline(never)]
fn nearer_of(rotation: &Value, other: &Value) -> Value {
    let products = rotation
        .iter()
        .zip(other)
        .map(|(&left, &right)| i64::from(left) * i64::from(right));
    let sign = (products.fold(0, i64::wrapping_add) >> 63) as i32 | 1;
    rotation.map(|value| value.wrapping_mul(sign))
}

/// The unit quaternion along `direction`, within 2⁻²⁰; the identity for zero.
#[inline]
pub(super) fn normalize(mut direction: Value) -> Value {
    let mut deficit = deficit(&direction);
    if !is_near_unit(deficit) {
        let mut rescaled = direction;
        deficit = bring_near_unit(&mut rescaled);
        direction = rescaled;
    }
    // 1 / √(1 − d) − 1 is nearly d / 2 + 3 d² / 8. It has 23 fraction bits here.
    let half = deficit >> 4;
    let growth = half.wrapping_add((half.wrapping_mul(half) >> 8).wrapping_mul(3) >> 16);
    let grow = |value: i32| value.wrapping_add((value >> 15).wrapping_mul(growth) >> 8);
    let [x, y, z, w] = direction;
    [grow(x), grow(y), grow(z), grow(w)]
}

/// One less the squared length, with 26 fraction bits.
#[inline]
fn deficit(direction: &Value) -> i32 {
    let (mut coarse, mut cross) = (0_i32, 0_i32);
    for value in direction {
        let (high, low) = (value >> 16, value & 0xFFFF);
        coarse = coarse.wrapping_add(high.wrapping_mul(high));
        cross = cross.wrapping_add(high.wrapping_mul(low));
    }
    (1_i32 << 26).wrapping_sub(coarse).wrapping_sub(cross >> 15)
}

/// Scales `direction` until it [`is_near_unit`], and returns its [`deficit`].
#[cold]
#[inline(never)]
fn bring_near_unit(direction: &mut Value) -> i32 {
    for _ in 0..=FRACTION_BITS {
        let deficit = deficit(direction);
        if is_near_unit(deficit) {
            return deficit;
        }
        // Beyond the table, the length is doubled or halved.
        let square = (1_i32 << 26)
            .wrapping_sub(deficit)
            .cast_unsigned()
            .min(1 << 27);
        let factor =
            reciprocal_root(square << 4).unwrap_or(if deficit > 0 { 0xFFFF } else { 1 << 14 });
        for value in direction.iter_mut() {
            *value = short_part(*value << 1, factor);
        }
    }
    *direction = [0, 0, 0, ONE];
    0
}

/// Keys less than 20° apart leave every point between them this near.
#[inline]
fn is_near_unit(deficit: i32) -> bool {
    deficit.wrapping_add(1 << 19).cast_unsigned() >> 20 == 0
}
