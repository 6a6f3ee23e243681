//! Translations and scales of any size, as integers with one exponent.

use super::number::{UNIT_BIAS, Weight, exponent, units};
use bytemuck::{Pod, Zeroable};

/// Small vectors all have 28 fraction bits, so that their keys seldom need aligning.
const LEAST_EXPONENT: u32 = UNIT_BIAS - 28;

/// x, y and z in units of a shared exponent.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::acl) struct Vector {
    pub(super) units: [i32; 3],
    pub(super) exponent: u32,
}

/// The exponent that suits all these floats.
#[inline(always)]
pub(super) fn shared_exponent(floats: impl IntoIterator<Item = u32>) -> u32 {
    floats
        .into_iter()
        .map(exponent)
        .fold(LEAST_EXPONENT, u32::max)
}

impl Vector {
    /// From the bits of three finite floats.
    #[inline(never)]
    pub(super) fn from_floats(floats: [u32; 3]) -> Self {
        let mut vector = Self {
            units: [0; 3],
            exponent: shared_exponent(floats),
        };
        for (value, float) in vector.units.iter_mut().zip(floats) {
            *value = units(float, vector.exponent);
        }
        vector
    }

    /// The point `weight` of the way to `to`.
    #[inline(always)]
    pub(super) fn lerp(&self, to: &Self, weight: Weight) -> Self {
        let aligned;
        let [from, to] = if self.exponent == to.exponent {
            [self, to]
        } else {
            aligned = self.aligned_with(to, weight);
            aligned.each_ref()
        };
        let ([x, y, z], [to_x, to_y, to_z]) = (&from.units, &to.units);
        let along = |from: &i32, to: &i32| from.wrapping_add(weight.of(to.wrapping_sub(*from)));
        Self {
            units: [along(x, to_x), along(y, to_y), along(z, to_z)],
            exponent: from.exponent,
        }
    }

    /// Both ends in the units of the larger, unless that has no weight and would only cost bits.
    #[cold]
    #[inline(never)]
    fn aligned_with(&self, to: &Self, weight: Weight) -> [Self; 2] {
        let mut ends = [*self, *if weight.is_zero() { self } else { to }];
        let [from, to] = &ends;
        let exponent = from.exponent.max(to.exponent);
        for end in &mut ends {
            let shift = exponent.wrapping_sub(end.exponent).min(31);
            end.units.iter_mut().for_each(|value| *value >>= shift);
            end.exponent = exponent;
        }
        ends
    }
}
