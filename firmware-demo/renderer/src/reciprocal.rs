//! Division by small numbers, for cores that have no instruction for it.

/// The fraction bits of a reciprocal.
pub(crate) const BITS: u32 = 23;
/// A reciprocal times a number below this fits a word.
pub(crate) const LIMIT: u32 = 1 << (32 - BITS);

static TABLE: [u32; LIMIT as usize] = {
    let (mut table, mut number) = ([0; LIMIT as usize], 1);
    while number < LIMIT {
        table[number as usize] = (1 << BITS) / number;
        number += 1;
    }
    table
};

/// Of a number below [`LIMIT`], rounded down. That of zero is zero.
#[inline(always)]
pub(crate) fn of(number: u32) -> u32 {
    TABLE[(number % LIMIT) as usize]
}
