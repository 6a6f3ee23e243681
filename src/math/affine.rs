//! The one matrix kernel: a parent's matrix times a child's, in products that fit 32 bits.
//!
//! It serves model space, in both consoles' layouts, and skinning. What is too large for it takes
//! an exact path with wide products.

use super::quaternion;
use super::scalar::HAS_WIDE_MULTIPLIER;
use super::sgl::Matrix;
use super::vector::{self, Vector, dot};
use crate::{Saturation, Transform};
use core::hint;
use fixed::types::I16F16;

/// The fraction bits of the axes on the right of a product, and the bits in each half of its offset.
/// No column there may have magnitudes that add up to 2¹⁵.
pub(crate) const BITS: u32 = 14;

/// Whether some matrix so far may be scaled, so that each parent's size needs checking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) enum Size {
    Unit,
    Any,
}

/// What placing one bone after another carries along.
pub(crate) struct Placer {
    pub(crate) size: Size,
    pub(crate) saturation: Saturation,
}

impl Size {
    /// Whether [`multiply`] can take `matrix`, whose entries must be within ±2.
    #[inline(always)]
    pub(crate) fn admits(self, matrix: &Matrix) -> bool {
        self == Self::Unit || is_small(matrix)
    }
}

impl Placer {
    /// Rounding could double a matrix's size down a chain of some thousands of bones.
    const MOST_UNCHECKED_BONES: usize = 2048;

    pub(crate) fn new(bone_count: usize) -> Self {
        Self {
            size: if bone_count > Self::MOST_UNCHECKED_BONES {
                Size::Any
            } else {
                Size::Unit
            },
            saturation: Saturation::InRange,
        }
    }

    /// Writes the matrix of a bone at `local` in `parent`.
    #[inline(always)]
    pub(crate) fn place(&mut self, parent: &Matrix, local: &Transform, child: &mut Matrix) {
        let place = if HAS_WIDE_MULTIPLIER {
            place_unscaled_wide
        } else {
            place_unscaled
        };
        if !(self.size.admits(parent) && place(parent, local, child)) {
            self.place_exactly(parent, local, child);
        } else if !vector::is_unit_scale(&local.scale) {
            self.scale(&local.scale, child);
        }
    }

    /// Scales the axes that [`multiply`] gave, which are within ±4.
    #[inline(never)]
    fn scale(&mut self, factors: &Vector, matrix: &mut Matrix) {
        self.size = Size::Any;
        for (axis, &factor) in matrix.rows.iter_mut().zip(factors) {
            let (high, low) = (factor.to_bits() >> 8, factor.to_bits() & 0xFF);
            if (high + (1 << 12)) >> 13 != 0 {
                vector::scale(axis, &[factor; 3], &mut self.saturation);
                continue;
            }
            for entry in axis {
                let bits = entry.to_bits();
                let scaled = bits
                    .wrapping_mul(high)
                    .wrapping_add(bits.wrapping_mul(low) >> 8);
                *entry = I16F16::from_bits(scaled.wrapping_add(1 << 7) >> 8);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn place_exactly(&mut self, parent: &Matrix, local: &Transform, child: &mut Matrix) {
        if !vector::is_unit_scale(&local.scale) {
            self.size = Size::Any;
        }
        let ([parent_axes @ .., origin], saturation) = (&parent.rows, &mut self.saturation);
        let axes = quaternion::axes(local.rotation);
        let mut rows = vector::transpose(*parent_axes);
        for row in &mut rows {
            vector::project(row, &axes, saturation);
            vector::scale(row, &local.scale, saturation);
        }
        let [x, y, z] = vector::transpose(rows);
        let origin = vector::combine(vector::widen(origin), parent_axes, &local.translation);
        child.rows = [x, y, z, vector::narrow(origin, saturation)];
    }
}

/// `false` if the offset is over some 2,048 units, or the child's origin does not fit.
#[inline(never)]
fn place_unscaled(parent: &Matrix, local: &Transform, child: &mut Matrix) -> bool {
    let axes = quaternion::NearUnit::new(local.rotation).axes::<BITS>();
    let (mut coarse, mut fine, mut length) = ([0; 3], [0; 3], 0);
    for ((coarse, fine), part) in coarse.iter_mut().zip(&mut fine).zip(&local.translation) {
        *fine = part.to_bits() << (32 - BITS) >> (32 - BITS);
        *coarse = part.to_bits().wrapping_sub(*fine) >> BITS;
        length |= *coarse + (1 << (BITS - 1));
    }
    if length >> BITS != 0 {
        return false;
    }
    let mut factor = (axes, coarse, fine);
    hint::black_box(&mut factor);
    let (axes, coarse, fine) = &factor;
    multiply(
        parent,
        child,
        || axes,
        |row| {
            let halves = dot(row, coarse).wrapping_add(dot(row, fine) >> BITS);
            halves.wrapping_add(1) >> 1
        },
    )
}

/// As [`place_unscaled`], for a core with a product of 64 bits and registers for all the axes.
#[inline(always)]
fn place_unscaled_wide(parent: &Matrix, local: &Transform, child: &mut Matrix) -> bool {
    /// Takes the offsets that [`place_unscaled`] accepts to those from 0 to 2²⁸.
    const BIAS: i32 = (1 << (2 * BITS - 1)) + (1 << (BITS - 1));

    let ([x, y, z, origin], [to_x, to_y, to_z, to_origin]) = (&parent.rows, &mut child.rows);
    let (mut moved, mut excess) = ([1_i64 << BITS; 3], 0);
    for (axis, part) in [x, y, z]
        .into_iter()
        .zip(local.translation.map(I16F16::to_bits))
    {
        // Most bones lie along one axis of their parent.
        if part != 0 {
            excess |= part.wrapping_add(BIAS) >> (2 * BITS);
            for (sum, entry) in moved.iter_mut().zip(axis) {
                *sum = sum.wrapping_add(i64::from(entry.to_bits() >> 1) * i64::from(part));
            }
        }
    }
    // A sum has overflowed if its sign is that of neither term. One branch tests all three.
    let mut overflow = 0;
    for ((to, origin), moved) in to_origin
        .iter_mut()
        .zip(origin.map(I16F16::to_bits))
        .zip(moved)
    {
        let moved = (moved >> (BITS + 1)) as i32;
        let sum = origin.wrapping_add(moved);
        overflow |= (sum ^ origin) & (sum ^ moved);
        *to = I16F16::from_bits(sum);
    }
    if excess | overflow >> 31 != 0 {
        return false;
    }
    let axes = quaternion::NearUnit::new(local.rotation).axes::<BITS>();
    let (from, to) = (x.iter().zip(y).zip(z), to_x.iter_mut().zip(to_y).zip(to_z));
    for (((x, y), z), ((to_x, to_y), to_z)) in from.zip(to) {
        let row = [x.to_bits() >> 1, y.to_bits() >> 1, z.to_bits() >> 1];
        for (entry, axis) in [to_x, to_y, to_z].into_iter().zip(&axes) {
            *entry = I16F16::from_bits(dot(row, axis) >> (BITS - 1));
        }
    }
    true
}

/// Writes `parent` times a matrix of these `axes`, for a parent that its [`Size`] admits. `moved`
/// is the product of that matrix's offset and a row of `parent`, which has 15 fraction bits. The
/// axes are rounded down. `false` if the origin does not fit.
///
/// What the two closures read must have been through `black_box`, as the matrices are here. For all
/// that the compiler then knows they overlap, so it reads each value where it is needed. Otherwise
/// it reads them all first and spills them from a small core's registers: a fifth more time.
#[inline(always)]
pub(crate) fn multiply<'a>(
    parent: &Matrix,
    product: &mut Matrix,
    axes: impl Fn() -> &'a [[i32; 3]; 3],
    moved: impl Fn([i32; 3]) -> i32,
) -> bool {
    let (parent, product) = hint::black_box((parent, product));
    let ([x, y, z, origin], [to_x, to_y, to_z, to_origin]) = (&parent.rows, &mut product.rows);
    let from = x.iter().zip(y).zip(z).zip(origin);
    let to = to_x.iter_mut().zip(to_y).zip(to_z).zip(to_origin);
    for ((((x, y), z), origin), (((to_x, to_y), to_z), to_origin)) in from.zip(to) {
        let row = [x.to_bits() >> 1, y.to_bits() >> 1, z.to_bits() >> 1];
        for (entry, axis) in [to_x, to_y, to_z].into_iter().zip(axes()) {
            *entry = I16F16::from_bits(dot(row, axis) >> (BITS - 1));
        }
        let Some(sum) = origin.checked_add(I16F16::from_bits(moved(row))) else {
            return false;
        };
        *to_origin = sum;
    }
    true
}

#[inline(never)]
fn is_small(matrix: &Matrix) -> bool {
    let [axes @ .., _] = &matrix.rows;
    let entries = axes.as_flattened().iter();
    entries.fold(0, |all, entry| all | entry.to_bits().wrapping_add(1 << 17)) >> 18 == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use ossicle_test_support::seeded;
    use proptest::array::{uniform3, uniform4};
    use proptest::prelude::*;

    /// The ends of what the kernel takes are among them.
    fn offsets() -> impl Strategy<Value = i32> {
        let near = |edge: i32| edge - 2..edge + 2;
        let (low, high) = (-(1 << 27) - (1 << 13), (1 << 27) - (1 << 13));
        prop_oneof![4 => Just(0), 8 => low..high, 1 => near(low), 1 => near(high), 1 => any::<i32>()]
    }

    proptest! {
        #![proptest_config(seeded(4000))]

        #[test]
        fn both_kernels_give_the_same_bits(
            [x, y, z] in uniform3(uniform3(-(1 << 17)..1 << 17)),
            origin: [i32; 3],
            rotation in uniform4(-16384_i16..=16384),
            offset in uniform3(offsets()),
        ) {
            let parent = Matrix { rows: [x, y, z, origin].map(vector::from_bits) };
            let local = Transform {
                rotation: bytemuck::must_cast(rotation),
                translation: vector::from_bits(offset),
                ..Transform::IDENTITY
            };
            let [narrow, wide] = [place_unscaled, place_unscaled_wide].map(|place| {
                let mut child = Matrix::IDENTITY;
                place(&parent, &local, &mut child).then_some(child)
            });
            prop_assert_eq!(narrow, wide);
        }
    }
}
