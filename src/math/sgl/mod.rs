//! The arithmetic of the Sega Saturn's graphics library, SGL 3.02j, bit for bit.
//!
//! Products round toward minus infinity and wrap, as the console's do. Nothing here can fail.
//!
//! | SGL | Here |
//! |---|---|
//! | `FIXED`, `CFIXED`, `ANGLE`, `MATRIX` | [`Fixed`], [`CFixed`], [`Angle`], [`Matrix`] |
//! | `slMulFX`, `slDivFX`, `slSquartFX`, `slInnerProduct` | [`mul`], [`div`], [`sqrt`], [`inner_product`] |
//! | `slSin`, `slCos` | [`sin`], [`cos`] |
//! | `slCalcPoint`, `slTranslate`, `slScale`, `slMultiMatrix`, `slRotX` | Methods of [`Matrix`] |

mod matrix;
mod sine;

pub use matrix::Matrix;
pub use sine::{cos, sin};

use super::scalar::floor_sqrt;
use fixed::types::{I2F14, I16F16, U0F16};

/// `FIXED`: 16.16.
pub type Fixed = I16F16;

/// `CFIXED`: 2.14, in which Shining Force III stores rotations.
pub type CFixed = I2F14;

/// `ANGLE`: a fraction of a turn, so that 0.25 (the bits `0x4000`) is a right angle.
pub type Angle = U0F16;

/// The same value as a [`Fixed`]. Exact.
#[inline]
pub const fn widen(value: CFixed) -> Fixed {
    Fixed::from_bits((value.to_bits() as i32) << 2)
}

/// Drops two fraction bits, rounding toward minus infinity. `None` below −2, and from 2 up.
#[inline]
pub fn narrow(value: Fixed) -> Option<CFixed> {
    CFixed::checked_from_num(value)
}

/// `slMulFX`: the product, rounded toward minus infinity. It wraps.
#[inline]
pub fn mul(a: Fixed, b: Fixed) -> Fixed {
    a.wrapping_mul(b)
}

/// `slDivFX`, which takes **the divisor first**. Rounds toward zero, with one 64-bit division.
///
/// A quotient out of range saturates. So does a division by zero, upward if the dividend is zero.
pub fn div(divisor: Fixed, dividend: Fixed) -> Fixed {
    let is_negative = divisor.is_negative() != dividend.is_negative();
    let limit = if is_negative { Fixed::MIN } else { Fixed::MAX };
    (i64::from(dividend.to_bits()) << 16)
        .checked_div(divisor.to_bits().into())
        .and_then(|quotient| i32::try_from(quotient).ok())
        .map_or(limit, Fixed::from_bits)
}

/// `slSquartFX`: the root, rounded down to 8 fraction bits. A negative value counts as unsigned.
pub fn sqrt(value: Fixed) -> Fixed {
    let root = floor_sqrt(value.to_bits().cast_unsigned().into());
    Fixed::from_bits((root << 8).cast_signed())
}

/// `slInnerProduct`: sums the full products, then rounds once, toward minus infinity. It wraps.
pub fn inner_product(a: [Fixed; 3], b: [Fixed; 3]) -> Fixed {
    let products = a.into_iter().zip(b).map(|(a, b)| wide_product(a, b));
    Fixed::from_bits((products.fold(0, i64::wrapping_add) >> 16) as i32)
}

/// The whole product, with 32 fraction bits.
#[inline]
fn wide_product(a: Fixed, b: Fixed) -> i64 {
    i64::from(a.to_bits()) * i64::from(b.to_bits())
}
