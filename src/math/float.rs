//! Stored IEEE binary32 values, read with integer code.

use crate::Rate;
use fixed::types::{I16F16, U32F32};

/// The float with these `bits` as fixed point with `fraction_bits`, rounded to nearest with
/// halves away from zero. `None` if it is not finite or does not fit.
pub(crate) fn to_fixed(bits: u32, fraction_bits: i32) -> Option<i64> {
    let (exponent, mantissa) = match (bits >> 23 & 0xFF, bits & 0x7F_FFFF) {
        (0xFF, _) => return None,
        (0, subnormal) => (1, subnormal),
        (exponent, fraction) => (exponent.cast_signed(), fraction | 1 << 23),
    };
    let magnitude = match exponent - 150 + fraction_bits {
        ..-24 => 0,
        shift @ -24..0 => i64::from((mantissa + (1 << (-shift - 1))) >> -shift),
        shift @ 0..40 => i64::from(mantissa) << shift,
        _ => return None,
    };
    Some(if bits >> 31 == 0 {
        magnitude
    } else {
        -magnitude
    })
}

/// As [`to_fixed`] with 16 fraction bits, in 32-bit arithmetic. `None` from ±32,768 on.
#[inline]
pub(crate) fn to_narrow(bits: u32) -> Option<I16F16> {
    /// The exponent field at which the significand has 17 fraction bits: one to round with.
    const LARGEST: u32 = 141;
    let (shift, sign) = (
        LARGEST.wrapping_sub(bits << 1 >> 24),
        bits.cast_signed() >> 31,
    );
    match (bits << 8 | 1 << 31).checked_shr(shift) {
        Some(halves) => Some(I16F16::from_bits(
            (((halves + 1) >> 1).cast_signed() ^ sign).wrapping_sub(sign),
        )),
        None => (shift <= LARGEST).then_some(I16F16::ZERO),
    }
}

/// The float with these `bits` as frames a second. `None` if it is not positive or does not fit.
#[inline(never)]
pub(crate) fn to_rate(bits: u32) -> Option<Rate> {
    let fixed = to_fixed(bits, 32).filter(|&fixed| fixed > 0)?;
    Some(Rate::from_fixed(U32F32::from_bits(fixed.cast_unsigned())))
}
