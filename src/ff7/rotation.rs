//! Stored angles as quaternions.

use super::Angles;
use crate::math::sine::{self, Rounding};
use fixed::types::{I2F14, I2F30};

/// A quaternion takes half of each angle, so a quarter wave has twice the steps of a quarter turn.
const QUARTER_WAVE: usize = 2048;

/// The quarter wave in 1.15, rounded to nearest.
static SINE: [u16; QUARTER_WAVE + 1] =
    sine::quarter_wave(QUARTER_WAVE as u32, 15, Rounding::Nearest);
/// What that rounding left over, as 16 more bits in two's complement.
static REMAINDER: [u16; QUARTER_WAVE + 1] =
    sine::quarter_wave(QUARTER_WAVE as u32, 31, Rounding::Down);

/// Defines the product of the turns about Y, X and Z in one precision.
macro_rules! quaternion {
    ($name:ident: $fixed:ident, $bits:literal fraction bits in $integer:ty, $sine:expr) => {
        #[inline]
        pub(super) fn $name([x, y, z]: Angles) -> [$fixed; 4] {
            let (sx, cx) = half_sin_cos::<$integer>(x, $sine);
            let (sy, cy) = half_sin_cos::<$integer>(y, $sine);
            let (sz, cz) = half_sin_cos::<$integer>(z, $sine);
            // Every factor is at most one, and so is every sum: nothing wraps.
            let times = |a: $integer, b| a.wrapping_mul(b).wrapping_add(1 << ($bits - 1)) >> $bits;
            let sum = |a: $integer, b: $integer| {
                let sum = a.wrapping_mul(cz).wrapping_add(b.wrapping_mul(sz));
                $fixed::from_bits((sum.wrapping_add(1 << $bits) >> ($bits + 1)) as _)
            };
            let (cy_sx, sy_cx) = (times(cy, sx), times(sy, cx));
            let (cy_cx, sy_sx) = (times(cy, cx), times(sy, sx));
            [
                sum(cy_sx, sy_cx),
                sum(sy_cx, cy_sx.wrapping_neg()),
                sum(sy_sx.wrapping_neg(), cy_cx),
                sum(cy_cx, sy_sx),
            ]
        }
    };
}

quaternion!(narrow: I2F14, 15 fraction bits in i32, |step| entry(&SINE, step).into());
quaternion!(wide: I2F30, 31 fraction bits in i64, |step| {
    (i64::from(entry(&SINE, step)) << 16) + i64::from(entry(&REMAINDER, step).cast_signed())
});

#[inline(always)]
fn entry(table: &[u16; QUARTER_WAVE + 1], step: usize) -> u16 {
    table.get(step).copied().unwrap_or_default()
}

/// The sine and cosine of half of `angle`, from those of a quarter wave.
#[inline(always)]
fn half_sin_cos<T>(angle: i16, sine: impl Fn(usize) -> T) -> (T, T)
where
    T: core::ops::Neg<Output = T>,
{
    let steps = usize::from(angle.cast_unsigned());
    let step = steps % QUARTER_WAVE;
    let (rising, falling) = (sine(step), sine(QUARTER_WAVE - step));
    let (sin, cos) = if steps & QUARTER_WAVE == 0 {
        (rising, falling)
    } else {
        (falling, -rising)
    };
    if steps & (2 * QUARTER_WAVE) == 0 {
        (sin, cos)
    } else {
        (-sin, -cos)
    }
}
