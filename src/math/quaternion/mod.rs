//! Rotations as fixed-point quaternions: x, y, z, w.
//!
//! Results are of unit length, and within 2⁻¹³ of exact in each component. An argument that is not
//! of unit length stands for the rotation along it, and may add as much error again.

mod near_unit;

pub(super) use near_unit::NearUnit;

use super::root::{reciprocal_root, reciprocal_root_wide};
use super::scalar::{WHOLE_WEIGHT, lerp_wide};
use super::vector::{self, Vector};
use super::{Angle, Axis};
use crate::{Saturation, WideTransform};
use fixed::types::{I2F14, I2F30, I16F16};

/// A rotation, as in a [`Transform`](crate::Transform).
pub type Quaternion = [I2F14; 4];

/// The rotation by `angle` about one of the three axes.
pub fn about(axis: Axis, angle: Angle) -> Quaternion {
    let ((cos, sin), [x, y, z]) = (angle.half_cos_sin(), axis.signs());
    [x * sin, y * sin, z * sin, cos].map(|part| I2F14::from_bits(((part + (1 << 14)) >> 15) as i16))
}

/// The rotation by `angle` about an `axis` of any length; the identity for a length of zero.
pub fn from_axis_angle(axis: [I16F16; 3], angle: Angle) -> Quaternion {
    let (cos, sin) = angle.half_cos_sin();
    let [x, y, z] = direction(&axis).map(|part| (part * i64::from(sin)) >> 30);
    narrow([x, y, z, cos.into()])
}

/// The unit axis of `rotation`, and the angle about it from 0 to 180°. The identity's axis is zero.
pub fn to_axis_angle(rotation: Quaternion) -> ([I16F16; 3], Angle) {
    let [x, y, z, w] = widen(rotation);
    let sign = if w < 0 { -1 << 13 } else { 1 << 13 };
    let along = vector::from_bits([x * sign, y * sign, z * sign]);
    let axis = direction(&along).map(|part| ((part + (1 << 13)) >> 14) as i32);
    let angle = Angle::twice_toward(w * sign, vector::length(&along).cast_signed());
    (vector::from_bits(axis), angle)
}

/// How far `rotation` turns about `axis`, leaving out how it swings the axis itself. Within a step.
pub fn twist(rotation: Quaternion, axis: Axis) -> Angle {
    let [x, y, z, w] = widen(rotation);
    Angle::twice_toward(w << 14, vector::dot([x, y, z], &axis.signs()) << 14)
}

/// The shortest rotation from one direction to another; the identity if either is zero.
pub fn between(from: [I16F16; 3], to: [I16F16; 3]) -> Quaternion {
    let ([a, b, c], [x, y, z]) = (direction(&from), direction(&to));
    let cross = [b * z - c * y, c * x - a * z, a * y - b * x].map(|part| part >> 30);
    let w = (1 << 30) + ((a * x + b * y + c * z) >> 30);
    match cross {
        // Opposite directions are half a turn apart about any axis across them.
        _ if w < 1 << 20 && cross.iter().all(|part| part.abs() < 1 << 16) => {
            narrow(if a.abs() > c.abs() {
                [-b, a, 0, 0]
            } else {
                [0, -c, b, 0]
            })
        }
        [x, y, z] => narrow([x, y, z, w]),
    }
}

/// Where `rotation` takes `vector`, within 2⁻¹² of its length and a step.
pub fn rotate(rotation: Quaternion, mut vector: [I16F16; 3]) -> ([I16F16; 3], Saturation) {
    let mut saturation = Saturation::InRange;
    vector::project(
        &mut vector,
        &vector::transpose(axes(rotation)),
        &mut saturation,
    );
    (vector, saturation)
}

/// The unit vector along `vector` with 30 fraction bits, or zero.
pub(crate) fn direction(vector: &Vector) -> [i64; 3] {
    let [x, y, z] = vector::widen(vector);
    let [x, y, z, _] = normalize_wide([x, y, z, 0]);
    [x, y, z].map(|part| part.to_bits().into())
}

fn narrow(direction: [i64; 4]) -> Quaternion {
    normalize_wide(direction)
        .map(|part| I2F14::from_bits(((part.to_bits() + (1 << 15)) >> 16) as i16))
}

/// Moves `weight` / 2¹⁶ of the way along the shortest arc and normalises, for a weight below 2¹⁶ and
/// keys no longer than 2. Each component is within 2⁻¹³ of the exact result.
#[inline(always)]
pub(crate) fn nlerp(from: [I2F14; 4], to: [I2F14; 4], weight: u32) -> [I2F14; 4] {
    normalize(on_chord(widen(from), widen(to), weight))
}

/// The point `weight` / 2¹⁶ of the way to `to` or its opposite, from 14 fraction bits to 15.
#[inline(always)]
fn on_chord(from: [i32; 4], to: [i32; 4], weight: u32) -> [i32; 4] {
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
    [
        mix(from[0], to[0]),
        mix(from[1], to[1]),
        mix(from[2], to[2]),
        mix(from[3], to[3]),
    ]
}

/// As [`nlerp`], in place, for quaternions of any length.
#[inline(always)]
pub(crate) fn nlerp_any_length(from: &mut Quaternion, to: &Quaternion, weight: u32) {
    #[inline(never)]
    fn near_unit(rotation: Quaternion) -> [i32; 4] {
        NearUnit::new(rotation).parts
    }
    #[cold]
    #[inline(never)]
    fn normalized_first(from: &mut Quaternion, to: &Quaternion, weight: u32) {
        *from = normalize(on_chord(near_unit(*from), near_unit(*to), weight));
    }
    // Tests two components at a time against about ±1. The bias leaves room for the lower one's carry.
    let biased = |rotation| {
        bytemuck::cast::<Quaternion, [u32; 2]>(rotation).map(|pair| pair.wrapping_add(0x3FFE_3FFE))
    };
    let ([a, b], [c, d]) = (biased(*from), biased(*to));
    if (a | b | c | d) & 0x8000_8000 == 0 {
        *from = nlerp(*from, *to, weight);
    } else {
        normalized_first(from, to, weight);
    }
}

/// The unit quaternion along `direction`, which has 15 fraction bits and is no longer than 2; the
/// identity for zero.
#[inline(always)]
pub(crate) fn normalize(direction: [i32; 4]) -> Quaternion {
    round(unit(direction))
}

/// From 30 fraction bits to 14.
#[inline(always)]
fn round([x, y, z, w]: [i32; 4]) -> Quaternion {
    let round = |value: i32| I2F14::from_bits((value.wrapping_add(1 << 15) >> 16) as i16);
    [round(x), round(y), round(z), round(w)]
}

/// The rotation that is `inner` and then `outer`.
#[inline]
pub fn multiply(outer: Quaternion, inner: Quaternion) -> Quaternion {
    NearUnit::new(outer).times(inner)
}

/// The opposite rotation.
pub fn conjugate([x, y, z, w]: Quaternion) -> Quaternion {
    [
        x.saturating_neg(),
        y.saturating_neg(),
        z.saturating_neg(),
        w,
    ]
}

/// Where `rotation`, once normalised, takes the X, Y and Z axes, with 15 fraction bits.
#[inline(always)]
pub(crate) fn axes(rotation: Quaternion) -> [[i32; 3]; 3] {
    NearUnit::new(rotation).axes::<15>()
}

/// As [`nlerp`] for keys with 15 fraction bits, in two thirds of the time. `false` unless they are of
/// unit length, within some 25° and of the same sign, where one step of Newton's method normalises.
#[inline(always)]
pub(crate) fn nlerp_near(
    key: impl Fn(usize) -> [i32; 2],
    weight: u32,
    rotation: &mut Quaternion,
) -> bool {
    let (mut parts, mut apart) = ([0; 4], 0);
    for (index, part) in parts.iter_mut().enumerate() {
        let [from, to] = key(index);
        let change = to.wrapping_sub(from);
        apart |= change.wrapping_add(1 << 14);
        *part = from.wrapping_add(change.wrapping_mul(weight.cast_signed()) >> 16);
        // With a part beyond ±1, the sum of the squares could wrap and pass for one.
        apart |= part.wrapping_add((1 << 15) - 1) >> 1;
    }
    let deficit = (1_i32 << 30).wrapping_sub(dot(parts, parts));
    if (apart >> 15) | (deficit.wrapping_add(1 << 22) >> 24) != 0 {
        return false;
    }
    let factor = (1 << 15) + (((deficit >> 15) + 1) >> 1);
    for (narrow, part) in rotation.iter_mut().zip(parts) {
        *narrow = I2F14::from_bits((part.wrapping_mul(factor).wrapping_add(1 << 15) >> 16) as i16);
    }
    true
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

/// Quarters, then doubles until the length is within the table. Four arguments stay in registers.
#[cold]
#[inline(never)]
fn unit_from_afar(x: i32, y: i32, z: i32, w: i32) -> [i32; 4] {
    (0..=17)
        .find_map(|doublings| scale_to_unit([x, y, z, w].map(|value| value << doublings >> 2)))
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
        fn the_quick_blend_takes_only_unit_keys(bits in uniform4(-99..=99), square in 1..16) {
            let length = f64::from(square).sqrt() * 32768.0;
            let key = exact_unit(bits.map(|value| f64::from(value | 1))).map(|part| (part * length) as i32);
            let both = |index: usize| [key.get(index).map_or(0, |&part| part); 2];
            let is_taken = nlerp_near(both, 1 << 15, &mut [I2F14::ZERO; 4]);
            prop_assert_eq!(is_taken, square == 1);
        }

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
