//! The sine from its series, for tables that the compiler fills.

/// The fraction bits of the sums below.
const FRACTION_BITS: u32 = 62;
const ONE: u128 = 1 << FRACTION_BITS;
const HALF_PI: u128 = 0x6487_ED51_10B4_611A;
/// The first term left out is below 2⁻⁵¹ over a quarter turn.
const TERMS: u128 = 10;

/// How a table's entries are cut down to whole numbers.
#[derive(Clone, Copy)]
pub(crate) enum Rounding {
    Down,
    Nearest,
}

/// `2^fraction_bits × sin(i / steps of a quarter turn)` for each `i` below `N`, modulo 2¹⁶.
pub(crate) const fn quarter_wave<const N: usize>(
    steps: u32,
    fraction_bits: u32,
    rounding: Rounding,
) -> [u16; N] {
    let dropped_bits = FRACTION_BITS - fraction_bits;
    let bias = match rounding {
        Rounding::Down => 0,
        Rounding::Nearest => 1 << (dropped_bits - 1),
    };
    let mut table = [0; N];
    let (mut unfilled, mut step): (&mut [u16], _) = (&mut table, 0);
    while let [entry, later @ ..] = unfilled {
        *entry = ((sine(step, steps) + bias) >> dropped_bits) as u16;
        (unfilled, step) = (later, step + 1);
    }
    table
}

/// Horner's form of x − x³/3! + x⁵/5! − …, which stays positive throughout.
const fn sine(step: u32, steps: u32) -> u128 {
    if step == steps {
        return ONE;
    }
    let angle = HALF_PI * step as u128 / steps as u128;
    let square = (angle * angle) >> FRACTION_BITS;
    let (mut sum, mut term) = (ONE, TERMS - 1);
    while term > 0 {
        sum = ONE - ((square * sum) >> FRACTION_BITS) / (2 * term * (2 * term + 1));
        term -= 1;
    }
    (angle * sum) >> FRACTION_BITS
}
