//! Floats as integers with a shared exponent, and products from 16-bit halves.

/// With a shared exponent `e`, an integer counts units of 2^(`e` − `UNIT_BIAS`). A float whose
/// exponent field is `e` then stays below 2²⁹, which leaves room for sums and differences.
pub(super) const UNIT_BIAS: u32 = 155;

/// A fraction of 2³², in the halves that a product needs.
#[derive(Clone, Copy, Debug)]
pub(in crate::acl) struct Weight {
    high: u32,
    low: u32,
}

/// The exponent field of the float with these `bits`.
#[inline(always)]
pub(super) fn exponent(bits: u32) -> u32 {
    bits << 1 >> 24
}

/// The float's 24 significant bits, at the top of a word.
#[inline(always)]
pub(super) fn significand(bits: u32) -> u32 {
    bits << 8 | 1 << 31
}

/// How far right the [`significand`] moves to count units of the `shared` exponent, which may be
/// up to 2 below the float's own. Zero and subnormals move out altogether.
#[inline(always)]
pub(super) fn shift(bits: u32, shared: u32) -> u32 {
    shared.wrapping_add(3).wrapping_sub(exponent(bits))
}

/// The float in units of the `shared` exponent, rounded toward zero.
#[inline(always)]
pub(super) fn units(bits: u32, shared: u32) -> i32 {
    with_sign(significand(bits).unbounded_shr(shift(bits, shared)), bits)
}

/// `magnitude` with the sign of the float with these `bits`.
#[inline(always)]
pub(super) fn with_sign(magnitude: u32, bits: u32) -> i32 {
    let sign = bits.cast_signed() >> 31;
    (magnitude.cast_signed() ^ sign).wrapping_sub(sign)
}

/// `value` × `factor` / 2¹⁶, for a factor below 2¹⁶, rounded down.
#[inline(always)]
pub(super) fn times_half_word(value: u32, factor: u32) -> u32 {
    let fine = (value & 0xFFFF).wrapping_mul(factor) >> 16;
    (value >> 16).wrapping_mul(factor).wrapping_add(fine)
}

impl Weight {
    #[inline(always)]
    pub(super) fn new(fraction: u32) -> Self {
        Self {
            high: fraction >> 16,
            low: fraction & 0xFFFF,
        }
    }

    #[inline(always)]
    pub(super) fn is_zero(self) -> bool {
        self.high | self.low == 0
    }

    /// This part of `value`, up to 3 too low.
    #[inline(always)]
    pub(super) fn of(self, value: i32) -> i32 {
        let coarse = value >> 16;
        let fine = (value.cast_unsigned() & 0xFFFF).wrapping_mul(self.high) >> 16;
        (coarse.wrapping_mul(self.high.cast_signed()))
            .wrapping_add(coarse.wrapping_mul(self.low.cast_signed()) >> 16)
            .wrapping_add_unsigned(fine)
    }
}
