//! Rotations as fixed-point quaternions: x, y, z, w.
//!
//! The 32-bit routines take quaternions shorter than 2. Longer ones give some other rotation.

use super::root::{reciprocal_root, reciprocal_root_wide};
use super::scalar::{WHOLE_WEIGHT, lerp_wide};
use crate::WideTransform;
use fixed::types::{I2F14, I2F30};

/// Moves `weight` / 2¹⁶ of the way along the shortest arc and normalises, for a weight up to 2¹⁶.
/// Each component is within 2⁻¹³ of the exact result.
#[inline(always)]
pub(crate) fn nlerp(from: [I2F14; 4], to: [I2F14; 4], weight: u32) -> [I2F14; 4] {
    let (from, to) = (widen(from), widen(to));
    let from_weight = WHOLE_WEIGHT.wrapping_sub(weight).cast_signed();
    let to_weight = if dot(from, to) < 0 {
        weight.wrapping_neg().cast_signed()
    } else {
        weight.cast_signed()
    };
    let mix = |from: i32, to: i32| {
        let (from, to) = (from.wrapping_mul(from_weight), to.wrapping_mul(to_weight));
        from.wrapping_add(to) >> 15
    };
    normalize([
        mix(from[0], to[0]),
        mix(from[1], to[1]),
        mix(from[2], to[2]),
        mix(from[3], to[3]),
    ])
}

/// The unit quaternion along `direction`, which has 15 fraction bits; the identity for zero.
#[inline(always)]
pub(crate) fn normalize(direction: [i32; 4]) -> [I2F14; 4] {
    let [x, y, z, w] = unit(direction);
    let round = |value: i32| I2F14::from_bits((((value >> 15) + 1) >> 1) as i16);
    [round(x), round(y), round(z), round(w)]
}

/// The rotation that is `inner` and then `outer`, normalised. Within 2⁻¹³ of the exact result.
pub(crate) fn multiply(outer: [I2F14; 4], inner: [I2F14; 4]) -> [I2F14; 4] {
    let (outer, [x, y, z, w]) = (widen(outer), widen(inner));
    let with = |inner| dot(outer, inner) >> 13;
    normalize([
        with([w, z, -y, x]),
        with([-z, w, x, y]),
        with([y, -x, w, z]),
        with([-x, -y, -z, w]),
    ])
}

/// The opposite rotation.
pub(crate) fn conjugate([x, y, z, w]: [I2F14; 4]) -> [I2F14; 4] {
    [
        x.saturating_neg(),
        y.saturating_neg(),
        z.saturating_neg(),
        w,
    ]
}

/// Where `rotation`, once normalised, takes the X, Y and Z axes, with 15 fraction bits.
#[inline(always)]
pub(crate) fn axes(rotation: [I2F14; 4]) -> [[i32; 3]; 3] {
    let [x, y, z, w] = widen(rotation);
    let [x, y, z, w] = unit([x << 1, y << 1, z << 1, w << 1]);
    let round = |value: i32| ((value >> 14) + 1) >> 1;
    let (x, y, z, w) = (round(x), round(y), round(z), round(w));
    let times = i32::wrapping_mul;
    let twice = |first: i32, second: i32| ((first.wrapping_add(second) >> 13) + 1) >> 1;
    let diagonal = |a, b| (1 << 15) - twice(times(a, a), times(b, b));
    let (xy, xz, yz) = (times(x, y), times(x, z), times(y, z));
    let (xw, yw, zw) = (times(x, w), times(y, w), times(z, w));
    [
        [diagonal(y, z), twice(xy, zw), twice(xz, yw.wrapping_neg())],
        [twice(xy, zw.wrapping_neg()), diagonal(x, z), twice(yz, xw)],
        [twice(xz, yw), twice(yz, xw.wrapping_neg()), diagonal(x, y)],
    ]
}

/// As [`normalize`], with 30 fraction bits in the result.
#[inline(always)]
fn unit(direction: [i32; 4]) -> [i32; 4] {
    let [x, y, z, w] = direction;
    scale_to_unit(direction).unwrap_or_else(|| unit_from_afar(x, y, z, w))
}

#[inline(always)]
fn scale_to_unit(direction: [i32; 4]) -> Option<[i32; 4]> {
    let factor = reciprocal_root(dot(direction, direction).cast_unsigned())?.cast_signed();
    let [x, y, z, w] = direction;
    let scale = |value: i32| value.wrapping_mul(factor);
    Some([scale(x), scale(y), scale(z), scale(w)])
}

/// Halves, then doubles until the length is within the table. Four arguments stay in registers.
#[cold]
#[inline(never)]
fn unit_from_afar(x: i32, y: i32, z: i32, w: i32) -> [i32; 4] {
    (0..=16)
        .find_map(|doublings| scale_to_unit([x, y, z, w].map(|value| value << doublings >> 1)))
        .unwrap_or([0, 0, 0, 1 << 30])
}

#[inline(always)]
fn widen([x, y, z, w]: [I2F14; 4]) -> [i32; 4] {
    let widen = |value: I2F14| i32::from(value.to_bits());
    [widen(x), widen(y), widen(z), widen(w)]
}

#[inline(always)]
fn dot([a, b, c, d]: [i32; 4], [x, y, z, w]: [i32; 4]) -> i32 {
    a.wrapping_mul(x)
        .wrapping_add(b.wrapping_mul(y))
        .wrapping_add(c.wrapping_mul(z))
        .wrapping_add(d.wrapping_mul(w))
}

/// Moves `fraction` / 2³² of the way along the shortest arc, and normalises.
pub(crate) fn nlerp_wide(from: [I2F30; 4], to: [I2F30; 4], fraction: u32) -> [I2F30; 4] {
    let mut blended = from.map(|value| i64::from(value.to_bits()));
    let to = to.map(|value| i64::from(value.to_bits()));
    let products = blended.iter().zip(to).map(|(from, to)| (from * to) >> 2);
    let is_opposed = products.sum::<i64>() < 0;
    for (from, to) in blended.iter_mut().zip(to) {
        *from = lerp_wide(*from, if is_opposed { -to } else { to }, fraction);
    }
    normalize_wide(blended)
}

/// The unit quaternion along `direction`, whose components are within ±2³¹; the identity for zero.
/// Rounds to nearest.
pub(crate) fn normalize_wide(direction: [i64; 4]) -> [I2F30; 4] {
    let squares = direction.map(|value| value.wrapping_mul(value).cast_unsigned());
    let square = squares.into_iter().fold(0, u64::saturating_add);
    let doublings = (square | 1).leading_zeros() / 2;
    let Some(factor) = reciprocal_root_wide(square << (2 * doublings)) else {
        return WideTransform::IDENTITY.rotation;
    };
    direction.map(|value| {
        let scaled = i128::from(value << doublings) * i128::from(factor);
        I2F30::from_bits(((scaled + (1 << 63)) >> 64) as i32)
    })
}

#[cfg(test)]
#[allow(clippy::float_arithmetic, reason = "floating point is the reference")]
mod tests {
    use super::*;
    use ossicle_test_support::seeded;
    use proptest::{array::uniform4, prelude::*};

    fn exact_unit(direction: [f64; 4]) -> [f64; 4] {
        let length = direction
            .iter()
            .map(|value| value * value)
            .sum::<f64>()
            .sqrt();
        direction.map(|value| value / length)
    }

    #[test]
    fn zero_normalises_to_the_identity() {
        assert_eq!(normalize([0; 4]), crate::Transform::IDENTITY.rotation);
        assert_eq!(normalize_wide([0; 4]), WideTransform::IDENTITY.rotation);
    }

    proptest! {
        #![proptest_config(seeded(4000))]

        #[test]
        fn any_length_below_two_normalises(bits in uniform4(-32767..=32767), halvings in 0..13) {
            let direction = bits.map(|value| value >> halvings | 1);
            let exact = exact_unit(direction.map(f64::from));
            for (found, exact) in normalize(direction).into_iter().zip(exact) {
                prop_assert!((f64::from(found) - exact).abs() * 16384.0 < 1.5);
            }
        }

        #[test]
        fn wide_normalising_rounds_to_nearest(bits: [i32; 4], halvings in 0..31) {
            let direction = bits.map(|value| value >> halvings | 1);
            let exact = exact_unit(direction.map(f64::from));
            for (found, exact) in normalize_wide(direction.map(i64::from)).into_iter().zip(exact) {
                prop_assert!((f64::from(found) - exact).abs() * f64::from(1 << 30) < 0.501);
            }
        }
    }
}
