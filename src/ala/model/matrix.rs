//! Splits a stored matrix into scale, rotation and translation, with integer code.

use crate::ala::range::{self, Range};
use crate::math::{float, quaternion};
use crate::{Saturation, Transform, WideTransform};
use fixed::types::{I2F30, I16F16};

const ONE: i64 = 1 << 30;

/// A unit vector in 2.30.
type Direction = [i64; 3];

pub(super) fn split(
    &[[xx, yx, zx, tx], [xy, yy, zy, ty], [xz, yz, zz, tz]]: &[[u32; 4]; 3],
) -> Transform {
    let [(mut x, mut scale_x), (y, scale_y), (z, scale_z)] =
        [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]].map(direction_and_length);
    if dot(cross(x, y), z) < 0 {
        (x, scale_x) = (x.map(|value| -value), scale_x.saturating_neg());
    }
    let rotated = WideTransform {
        rotation: rotation(x, y, z),
        ..WideTransform::IDENTITY
    };
    let translation = Range {
        offset: [tx, ty, tz],
        ..Range::default()
    };
    Transform {
        rotation: rotated.narrow().0.rotation,
        translation: translation.narrow_offset(&mut Saturation::InRange),
        scale: [scale_x, scale_y, scale_z],
    }
}

fn direction_and_length(column: [u32; 3]) -> (Direction, I16F16) {
    // The largest component gets 30 bits, whatever its size.
    let fraction_bits = 156 - column.into_iter().map(range::exponent).fold(0, i32::max);
    let [x, y, z] = column.map(|bits| float::to_fixed(bits, fraction_bits).unwrap_or_default());
    let [unit @ .., _] = quaternion::normalize_wide([x, y, z, 0]).map(|it| i64::from(it.to_bits()));
    let length = match 30 + fraction_bits - 16 {
        ..=0 => i64::MAX,
        excess @ 1..64 => ((dot([x, y, z], unit) >> (excess - 1)) + 1) >> 1,
        _ => 0,
    };
    (unit, I16F16::from_bits(Saturation::InRange.clamp(length)))
}

/// Each candidate is the quaternion times four of one of its components. The largest component
/// gives the most exact one.
fn rotation(
    [xx, xy, xz]: Direction,
    [yx, yy, yz]: Direction,
    [zx, zy, zz]: Direction,
) -> [I2F30; 4] {
    let scaled = if xx + yy + zz > 0 {
        [yz - zy, zx - xz, xy - yx, ONE + xx + yy + zz]
    } else if xx >= yy && xx >= zz {
        [ONE + xx - yy - zz, xy + yx, zx + xz, yz - zy]
    } else if yy >= zz {
        [xy + yx, ONE - xx + yy - zz, yz + zy, zx - xz]
    } else {
        [zx + xz, yz + zy, ONE - xx - yy + zz, xy - yx]
    };
    quaternion::normalize_wide(scaled.map(|value| value >> 2))
}

fn dot([ax, ay, az]: [i64; 3], [bx, by, bz]: [i64; 3]) -> i64 {
    ax * bx + ay * by + az * bz
}

fn cross([ax, ay, az]: Direction, [bx, by, bz]: Direction) -> Direction {
    [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx].map(|value| value >> 30)
}
