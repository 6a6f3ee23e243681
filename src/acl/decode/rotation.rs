//! Quaternions with 29 fraction bits: x, y, z, w.
//!
//! They need that many because w is a root: near a half turn, an error of ε in x, y or z becomes
//! one of √(2ε) in w.

use super::number::{UNIT_BIAS, Weight, units};
use crate::math::root::reciprocal_root;
use bytemuck::{Pod, Zeroable};

pub(super) type Quaternion = [i32; 4];

const FRACTION_BITS: u32 = 29;
const ONE: i32 = 1 << FRACTION_BITS;
/// The shared exponent of every component.
pub(super) const EXPONENT: u32 = UNIT_BIAS - FRACTION_BITS;

/// The shortest way from one key to the next.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::acl) struct Arc {
    from: Quaternion,
    delta: Quaternion,
    /// −1 if the way leads to the negative of the next key, else 0.
    flip: i32,
}

/// One component from the bits of its float.
#[inline(always)]
pub(super) fn component(bits: u32) -> i32 {
    units(bits, EXPONENT)
}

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
#[inline(always)]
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

impl Arc {
    /// The way that stays at `key`.
    #[inline(always)]
    pub(super) fn at(key: Quaternion) -> Self {
        Self {
            from: key,
            ..Self::zeroed()
        }
    }

    /// Moves on: the way now leads from the key where it ended to `next`.
    #[inline(never)]
    pub(super) fn extend(&mut self, next: &Quaternion) {
        let mut dot = 0_i32;
        for ((from, delta), next) in self.from.iter_mut().zip(&self.delta).zip(next) {
            *from = flipped(from.wrapping_add(*delta), self.flip);
            dot = dot.wrapping_add((*from >> 15).wrapping_mul(next >> 15));
        }
        // Within the rounding of the short products, only the whole ones tell the sign.
        let is_clear = dot.unsigned_abs() >> 17 != 0;
        self.flip = if is_clear {
            dot >> 31
        } else {
            exact_dot_sign(&self.from, next)
        };
        for ((delta, from), next) in self.delta.iter_mut().zip(&self.from).zip(next) {
            *delta = flipped(*next, self.flip).wrapping_sub(*from);
        }
    }

    /// The point `weight` of the way along the chord, which is not yet of unit length.
    #[inline(always)]
    pub(super) fn point(&self, weight: Weight) -> Quaternion {
        let ([x, y, z, w], [dx, dy, dz, dw]) = (&self.from, &self.delta);
        let along = |from: &i32, delta: &i32| from.wrapping_add(weight.of(*delta));
        [along(x, dx), along(y, dy), along(z, dz), along(w, dw)]
    }
}

#[inline(always)]
fn flipped(value: i32, flip: i32) -> i32 {
    (value ^ flip).wrapping_sub(flip)
}

#[cold]
#[inline(never)]
fn exact_dot_sign(left: &Quaternion, right: &Quaternion) -> i32 {
    let products = left
        .iter()
        .zip(right)
        .map(|(&left, &right)| i64::from(left) * i64::from(right));
    (products.fold(0, i64::wrapping_add) >> 63) as i32
}

/// The unit quaternion along `direction`, within 2⁻²⁰; the identity for zero.
#[inline(always)]
pub(super) fn normalize(mut direction: Quaternion) -> Quaternion {
    let mut deficit = deficit(&direction);
    // Keys less than 20° apart leave the point so near unit length that a short series will do.
    if deficit.wrapping_add(1 << 19).cast_unsigned() >> 20 != 0 {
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
#[inline(always)]
fn deficit(direction: &Quaternion) -> i32 {
    let (mut coarse, mut cross) = (0_i32, 0_i32);
    for value in direction {
        let (high, low) = (value >> 16, value & 0xFFFF);
        coarse = coarse.wrapping_add(high.wrapping_mul(high));
        cross = cross.wrapping_add(high.wrapping_mul(low));
    }
    (1_i32 << 26).wrapping_sub(coarse).wrapping_sub(cross >> 15)
}

/// Scales `direction` to within 2⁻¹² of unit length, and returns its [`deficit`].
#[cold]
#[inline(never)]
fn bring_near_unit(direction: &mut Quaternion) -> i32 {
    for _ in 0..FRACTION_BITS {
        let square = (1_i32 << 26)
            .wrapping_sub(deficit(direction))
            .cast_unsigned();
        let factor = reciprocal_root(square.min(1 << 27) << 4);
        for value in direction.iter_mut() {
            *value = match factor {
                Some(factor) => Weight::new(factor << 16).of(*value) << 1,
                None if square >> 26 == 0 => *value << 1,
                None => *value >> 1,
            };
        }
        if factor.is_some() {
            return deficit(direction);
        }
    }
    *direction = [0, 0, 0, ONE];
    0
}
