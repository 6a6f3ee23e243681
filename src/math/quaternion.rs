//! Rotations as fixed-point quaternions: x, y, z, w.

use super::scalar::lerp_wide;
use fixed::types::{I2F14, I2F30};

/// Moves `weight` / 2¹⁶ of the way along the shortest arc and normalises, for a weight up to 2¹⁶.
pub(crate) fn nlerp(from: [I2F14; 4], to: [I2F14; 4], weight: u32) -> [I2F14; 4] {
    nlerp_wide(
        from.map(I2F30::from),
        to.map(I2F30::from),
        weight.saturating_mul(1 << 16),
    )
    .map(|wide| I2F14::from_bits(((wide.to_bits() + (1 << 15)) >> 16) as i16))
}

/// Moves `fraction` / 2³² of the way along the shortest arc, and normalises.
pub(crate) fn nlerp_wide(from: [I2F30; 4], to: [I2F30; 4], fraction: u32) -> [I2F30; 4] {
    let mut blended = from.map(|value| i64::from(value.to_bits()));
    let to = to.map(|value| i64::from(value.to_bits()));
    let dot: i64 = blended
        .iter()
        .zip(to)
        .map(|(from, to)| (from * to) >> 2)
        .sum();
    for (from, to) in blended.iter_mut().zip(to) {
        *from = lerp_wide(*from, if dot < 0 { -to } else { to }, fraction);
    }
    normalize_wide(blended)
}

/// The unit quaternion along `direction`, whose components are within ±2³¹; the identity for zero.
pub(crate) fn normalize_wide(direction: [i64; 4]) -> [I2F30; 4] {
    let squares = direction.map(|value| value.unsigned_abs().saturating_pow(2));
    let length = squares
        .into_iter()
        .fold(0, u64::saturating_add)
        .isqrt()
        .cast_signed();
    if length <= 0 {
        return crate::WideTransform::IDENTITY.rotation;
    }
    direction.map(|value| I2F30::from_bits(((value << 30) / length) as i32))
}
