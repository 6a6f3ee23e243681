//! Products and interpolation of single fixed-point values.

/// Moves `weight` / 2¹⁶ of the way, for a weight up to 2¹⁶. Rounds toward minus infinity.
#[inline]
pub(crate) fn lerp(from: i32, to: i32, weight: u32) -> i32 {
    from.wrapping_add((((i64::from(to) - i64::from(from)) * i64::from(weight)) >> 16) as i32)
}

/// Moves `fraction` / 2³² of the way. Rounds toward minus infinity.
pub(crate) fn lerp_wide(from: i64, to: i64, fraction: u32) -> i64 {
    from.wrapping_add((((i128::from(to) - i128::from(from)) * i128::from(fraction)) >> 32) as i64)
}
