//! Products and interpolation of single fixed-point values.
//!
//! The smallest cores multiply 32 bits by 32 into 32, so wider products are built from halves.

/// Whether to multiply into 64 bits instead. No result may depend on it.
pub(crate) const HAS_WIDE_MULTIPLIER: bool = cfg!(feature = "wide-multiplier");

/// The weight that [`lerp`] takes as the whole way.
pub(crate) const WHOLE_WEIGHT: u32 = 1 << 16;

/// Moves `weight` / 2¹⁶ of the way, for a weight up to 2¹⁶. Rounds toward minus infinity.
#[inline(always)]
pub(crate) fn lerp(from: i32, to: i32, weight: u32) -> i32 {
    let distance = to.wrapping_sub(from).cast_unsigned();
    let coarse = (distance >> 16).wrapping_mul(weight);
    let fine = (distance & 0xFFFF).wrapping_mul(weight) >> 16;
    let moved = from.wrapping_add_unsigned(coarse.wrapping_add(fine));
    // Going down, the unsigned distance is 2³² too long.
    if to < from {
        moved.wrapping_sub_unsigned(weight << 16)
    } else {
        moved
    }
}

/// Moves `fraction` / 2³² of the way. Rounds toward minus infinity.
pub(crate) fn lerp_wide(from: i64, to: i64, fraction: u32) -> i64 {
    from.wrapping_add((((i128::from(to) - i128::from(from)) * i128::from(fraction)) >> 32) as i64)
}

/// The product of two 16.16 values with 16 fraction bits, rounded to nearest.
#[inline(always)]
pub(crate) fn product(left: i32, right: i32) -> i64 {
    if HAS_WIDE_MULTIPLIER {
        return (i64::from(left) * i64::from(right) + (1 << 15)) >> 16;
    }
    let (left_high, left_low) = (left >> 16, left & 0xFFFF);
    let (right_high, right_low) = (right >> 16, right & 0xFFFF);
    let lowest = (left_low.cast_unsigned() * right_low.cast_unsigned() + (1 << 15)) >> 16;
    // Each partial sum has just enough room for the carry from the one before.
    let middle = left_high * right_low + lowest.cast_signed();
    let low = left_low * right_high + (middle & 0xFFFF);
    let high = left_high * right_high + (middle >> 16) + (low >> 16);
    i64::from(high) << 16 | i64::from(low & 0xFFFF)
}

/// The integer square root, two bits of the square at a time. `isqrt` would link a panic.
pub(crate) fn floor_sqrt(square: u64) -> u32 {
    let (mut rest, mut root) = (square, 0u64);
    let mut bit = 1 << (square.checked_ilog2().unwrap_or(0) & !1);
    while bit != 0 {
        let trial = root + bit;
        root >>= 1;
        if rest >= trial {
            (rest, root) = (rest - trial, root + bit);
        }
        bit >>= 2;
    }
    root as u32
}

/// The quotient and the remainder, for a `divisor` that is not zero, in a tenth of the flash that
/// the compiler's routine takes.
#[inline(never)]
pub(crate) fn divide(dividend: u64, divisor: u32) -> (u64, u32) {
    /// Long division of the two words, where the quotient's bits take the place of the `low` ones.
    #[inline(never)]
    fn words(mut rest: u32, mut low: u32, divisor: u32) -> (u32, u32) {
        for _ in 0..core::hint::black_box(u32::BITS) {
            let needed = divisor.wrapping_sub(rest);
            let brought = rest.wrapping_add(low >> 31);
            (rest, low) = match brought.checked_sub(needed) {
                Some(left) => (left, low << 1 | 1),
                None => (rest.wrapping_add(brought), low << 1),
            };
        }
        (low, rest)
    }
    let (high, rest) = match (dividend >> 32) as u32 {
        high if high < divisor => (0, high),
        high => words(0, high, divisor),
    };
    let (low, rest) = words(rest, dividend as u32, divisor);
    (u64::from(high) << 32 | u64::from(low), rest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ossicle_test_support::seeded;
    use proptest::prelude::*;

    fn values() -> impl Strategy<Value = i32> {
        let edges = &[i32::MIN, i32::MIN + 0xFFFF, -1, 0, 0xFFFF, i32::MAX];
        prop_oneof![any::<i32>(), proptest::sample::select(edges)]
    }

    proptest! {
        #![proptest_config(seeded(4000))]

        #[test]
        fn lerp_is_exact_over_the_whole_range(
            from in values(),
            to in values(),
            weight in prop_oneof![0..WHOLE_WEIGHT, Just(0), Just(WHOLE_WEIGHT)],
        ) {
            let moved = ((i64::from(to) - i64::from(from)) * i64::from(weight)) >> 16;
            prop_assert_eq!(i64::from(lerp(from, to, weight)), i64::from(from) + moved);
        }

        #[test]
        fn dividing_is_exact(dividend: u64, divisor: u32, halvings in 0..32) {
            let divisor = u32::max(divisor >> halvings, 1);
            let (quotient, rest) = divide(dividend, divisor);
            prop_assert_eq!((quotient, u64::from(rest)), (dividend / u64::from(divisor), dividend % u64::from(divisor)));
        }

        #[test]
        fn a_product_is_exact_over_the_whole_range(left in values(), right in values()) {
            let exact = i64::from(left) * i64::from(right);
            prop_assert_eq!(product(left, right), (exact + (1 << 15)) >> 16);
        }
    }
}
