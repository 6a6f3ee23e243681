//! Translations and scales of any size, as three integers and their exponent.

use super::number::{UNIT_BIAS, Value, part};

/// Small vectors all have 28 fraction bits, so that their keys seldom need aligning.
pub(super) const LEAST_EXPONENT: u32 = UNIT_BIAS - 28;

/// The point `fraction` / 2³² of the way between two keys, and its exponent.
#[inline]
pub(super) fn on_line(keys: &[Value; 2], fraction: u32) -> ([i32; 3], u32) {
    let [[.., from_exponent], [.., to_exponent]] = keys;
    let realigned;
    let [[x, y, z, exponent], [to_x, to_y, to_z, _]] =
        if from_exponent == to_exponent || fraction == 0 {
            keys
        } else {
            realigned = aligned(keys);
            &realigned
        };
    let along = |from: &i32, to: &i32| from.wrapping_add(part(to.wrapping_sub(*from), fraction));
    (
        [along(x, to_x), along(y, to_y), along(z, to_z)],
        exponent.cast_unsigned(),
    )
}

/// Both keys in the units of the larger.
#[cold]
#[inline(never)]
fn aligned(keys: &[Value; 2]) -> [Value; 2] {
    let mut keys = *keys;
    let [from, to] = &mut keys;
    let (smaller, [.., larger_exponent]) = if from.last() < to.last() {
        (from, *to)
    } else {
        (to, *from)
    };
    let [units @ .., exponent] = smaller;
    let shift = larger_exponent
        .wrapping_sub(*exponent)
        .cast_unsigned()
        .min(31);
    units.iter_mut().for_each(|value| *value >>= shift);
    *exponent = larger_exponent;
    keys
}
