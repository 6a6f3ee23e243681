//! 16.16 vectors. Results are held to their range and reported, and never wrap.
//!
//! Components are spelled out, since `array::map` is often left as a call on small cores.

use super::scalar::{floor_sqrt, product};
use crate::Saturation;
use fixed::types::I16F16;

pub(crate) type Vector = [I16F16; 3];

/// A vector with 16 fraction bits, before it is held to 16.16.
pub(crate) type WideVector = [i64; 3];

/// A direction with 15 fraction bits, no longer than one.
pub(crate) type Direction = [i32; 3];

#[inline(always)]
pub(crate) fn is_unit_scale(&[x, y, z]: &Vector) -> bool {
    x == I16F16::ONE && y == I16F16::ONE && z == I16F16::ONE
}

/// Rows become columns.
#[inline(always)]
pub(crate) fn transpose<T: Copy>([[a, b, c], [d, e, f], [g, h, i]]: [[T; 3]; 3]) -> [[T; 3]; 3] {
    [[a, d, g], [b, e, h], [c, f, i]]
}

/// Turns `vector` into its length along each of three directions, rounded to nearest.
pub(crate) fn project(
    vector: &mut Vector,
    directions: &[Direction; 3],
    saturation: &mut Saturation,
) {
    // Signed halves keep both sums below √3 × 2³⁰.
    let low = |value: I16F16| i32::from(value.to_bits() as i16);
    let high = |value: I16F16| ((value.to_bits() >> 15) + 1) >> 1;
    let [x, y, z] = *vector;
    let (highs, lows) = ([high(x), high(y), high(z)], [low(x), low(y), low(z)]);
    for (length, direction) in vector.iter_mut().zip(directions) {
        let (coarse, fine) = (dot(highs, direction), dot(lows, direction));
        let rest = coarse.wrapping_add(((fine >> 14) + 1) >> 1);
        *length = sum(
            I16F16::from_bits(coarse),
            I16F16::from_bits(rest),
            saturation,
        );
    }
}

/// The dot product, for factors small enough that it fits.
#[inline(always)]
pub(crate) fn dot([x, y, z]: [i32; 3], &[a, b, c]: &Direction) -> i32 {
    (x.wrapping_mul(a))
        .wrapping_add(y.wrapping_mul(b))
        .wrapping_add(z.wrapping_mul(c))
}

/// `origin` plus each of `axes` times its part of `amounts`. Each product rounds to nearest.
#[inline(never)]
pub(crate) fn combine(origin: WideVector, axes: &[Vector; 3], amounts: &Vector) -> WideVector {
    let mut sums = origin;
    for (axis, amount) in axes.iter().zip(amounts) {
        if *amount != I16F16::ZERO {
            for (sum, part) in sums.iter_mut().zip(axis) {
                *sum = sum.wrapping_add(product(part.to_bits(), amount.to_bits()));
            }
        }
    }
    sums
}

/// Each component times its factor, rounded to nearest.
#[inline(always)]
pub(crate) fn scale(vector: &mut Vector, factors: &Vector, saturation: &mut Saturation) {
    if !is_unit_scale(factors) {
        scale_each(vector, factors, saturation);
    }
}

#[inline(never)]
fn scale_each(vector: &mut Vector, factors: &Vector, saturation: &mut Saturation) {
    for (part, factor) in vector.iter_mut().zip(factors) {
        *part = I16F16::from_bits(saturation.clamp(product(part.to_bits(), factor.to_bits())));
    }
}

/// Each component over its divisor, rounded toward zero. Zero over zero is one, and anything else
/// over zero saturates.
pub(crate) fn unscale(vector: &mut Vector, divisors: &Vector, saturation: &mut Saturation) {
    let parts = vector.iter_mut().zip(divisors);
    for (part, divisor) in parts.filter(|(_, divisor)| **divisor != I16F16::ONE) {
        let dividend = i64::from(part.to_bits()) << 16;
        let quotient = match dividend.checked_div(divisor.to_bits().into()) {
            Some(quotient) => quotient,
            None if dividend == 0 => I16F16::ONE.to_bits().into(),
            None => dividend.signum() * i64::MAX,
        };
        *part = I16F16::from_bits(saturation.clamp(quotient));
    }
}

#[inline(always)]
pub(crate) fn add(left: &Vector, right: &Vector, saturation: &mut Saturation) -> Vector {
    let (&[a, b, c], &[x, y, z]) = (left, right);
    [
        sum(a, x, saturation),
        sum(b, y, saturation),
        sum(c, z, saturation),
    ]
}

#[inline(always)]
fn sum(left: I16F16, right: I16F16, saturation: &mut Saturation) -> I16F16 {
    left.checked_add(right).unwrap_or_else(|| {
        *saturation = Saturation::Saturated;
        if left.is_negative() {
            I16F16::MIN
        } else {
            I16F16::MAX
        }
    })
}

pub(crate) fn subtract(left: &Vector, right: &Vector, saturation: &mut Saturation) -> Vector {
    let ([a, b, c], [x, y, z]) = (widen(left), widen(right));
    narrow([a - x, b - y, c - z], saturation)
}

#[inline(always)]
pub(crate) fn widen(&[x, y, z]: &Vector) -> WideVector {
    [x.to_bits().into(), y.to_bits().into(), z.to_bits().into()]
}

#[inline(always)]
pub(crate) fn narrow([x, y, z]: WideVector, saturation: &mut Saturation) -> Vector {
    let mut narrow = |wide| I16F16::from_bits(saturation.clamp(wide));
    [narrow(x), narrow(y), narrow(z)]
}

/// From raw 16.16 integers.
#[inline(always)]
pub(crate) const fn from_bits([x, y, z]: [i32; 3]) -> Vector {
    [
        I16F16::from_bits(x),
        I16F16::from_bits(y),
        I16F16::from_bits(z),
    ]
}

/// The length with 16 fraction bits, rounded down.
pub(crate) fn length(vector: &Vector) -> u32 {
    let squares = widen(vector).map(|part| (part * part).cast_unsigned());
    floor_sqrt(squares.into_iter().sum())
}
