//! Reciprocal square roots, which normalise with no division.

/// The table has 2⁸ steps to a whole, from a quarter to a little past one.
const STEP_BITS: u32 = 8;
const FIRST_STEP: u32 = 1 << (STEP_BITS - 2);
const STEP_COUNT: usize = 200;

/// The reciprocal root at each end of each step, with 15 fraction bits.
/// The first, 2, is held just below that.
static STEPS: [u16; STEP_COUNT + 1] = {
    let mut table = [0; STEP_COUNT + 1];
    let (mut unfilled, mut step): (&mut [u16], _) = (&mut table, FIRST_STEP as u64);
    while let [entry, later @ ..] = unfilled {
        let doubled = ((1 << (32 + STEP_BITS)) / step).isqrt();
        *entry = (doubled.div_ceil(2) - (step == FIRST_STEP as u64) as u64) as u16;
        (unfilled, step) = (later, step + 1);
    }
    table
};

/// 1 / √`square`, from 30 fraction bits to 15, within 2⁻¹⁴ of the result.
/// `None` unless the square is from 0.25 to 1.03.
#[inline(always)]
pub(crate) fn reciprocal_root(square: u32) -> Option<u32> {
    let step = (square >> (30 - STEP_BITS)).wrapping_sub(FIRST_STEP) as usize;
    let ([starts @ .., _], [_, ends @ ..]) = (&STEPS, &STEPS);
    let (start, end) = (u32::from(*starts.get(step)?), u32::from(*ends.get(step)?));
    let within_step = square << (2 + STEP_BITS) >> 16;
    let fall = start.wrapping_sub(end).wrapping_mul(within_step) >> 16;
    Some(start.wrapping_sub(fall))
}

/// 1 / √`square`, from 64 fraction bits to 62, within 2⁻⁵⁰ of the result.
/// `None` if the square is below 0.25.
pub(crate) fn reciprocal_root_wide(square: u64) -> Option<u64> {
    let high = |left: u64, right: u64| ((u128::from(left) * u128::from(right)) >> 64) as u64;
    // Newton's step, r (3 − s r²) / 2, doubles the number of good bits.
    let refine = |root| {
        high(
            root,
            (3_u64 << 60).wrapping_sub(high(high(square, root), root)),
        ) << 3
    };
    let estimate = u64::from(reciprocal_root((square >> 34) as u32)?) << 47;
    Some(refine(refine(estimate)))
}
