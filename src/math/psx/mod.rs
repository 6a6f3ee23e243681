//! The PlayStation's matrix arithmetic, bit for bit.
//!
//! Angles have 4,096 steps to a turn, and matrix entries are 4.12. Every product rounds toward
//! minus infinity, as the console's does. Nothing here can fail.
//!
//! ```
//! use ossicle::math::psx::Matrix;
//!
//! let quarter_turn_about_y = Matrix::rotation_yxz([0, 1024, 0]);
//! let hand = quarter_turn_about_y.compose(&Matrix::IDENTITY.rotation, [0, 0, 100]);
//! assert_eq!(hand.translation, [100, 0, 0]);
//! ```

mod wave;

pub use wave::{TURN, rcos, rsin};

use super::vector::{dot, transpose};
use super::{scalar, sgl};
use crate::Saturation;
use core::hint;
use fixed::types::{I4F12, I16F16, I20F12};
use wave::sin_cos;

const FRACTION_BITS: u32 = 12;

/// Three rows that act on column vectors.
pub type Rotation = [[I4F12; 3]; 3];

/// A rotation and a translation, laid out as the `MATRIX` of the PlayStation SDKs. 32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Matrix {
    /// The SDKs' `m`. It may hold a scale too.
    pub rotation: Rotation,
    /// The SDKs' `t`, in whole units.
    pub translation: [i32; 3],
}

impl Matrix {
    /// No rotation and no translation.
    pub const IDENTITY: Self = {
        let (zero, one) = (I4F12::ZERO, I4F12::ONE);
        Self {
            rotation: [[one, zero, zero], [zero, one, zero], [zero, zero, one]],
            translation: [0; 3],
        }
    };

    /// `RotMatrixYXZ`: turns about Z, then X, then Y, with no translation. 14 multiplications,
    /// and six look-ups in a table of 8 KB.
    ///
    /// The console's table for this routine is not quite [`rsin`], and it gives slightly different
    /// results for angles a whole turn apart if their signs differ. Pass angles as they are stored.
    pub fn rotation_yxz(angles: [i16; 3]) -> Self {
        let row = |[x, y, z]: [i32; 3]| [entry(x), entry(y), entry(z)];
        let [x, y, z] = transpose(columns_yxz(&angles));
        Self {
            rotation: [row(x), row(y), row(z)],
            translation: [0; 3],
        }
    }

    /// `ApplyMatrix`: rotates `vector` and does not translate it. 9 multiplications.
    #[inline]
    pub fn apply(&self, [x, y, z]: [i16; 3]) -> [i32; 3] {
        let along = |row| long_dot(widen(row), [x.into(), y.into(), z.into()]);
        let [x, y, z] = &self.rotation;
        [along(x), along(y), along(z)]
    }

    /// Rotates and translates `point`, wrapping past 32 bits as the console does.
    pub fn transform_point(&self, point: [i16; 3]) -> [i32; 3] {
        let ([x, y, z], [dx, dy, dz]) = (self.apply(point), self.translation);
        [x.wrapping_add(dx), y.wrapping_add(dy), z.wrapping_add(dz)]
    }

    /// `MulMatrix`: this rotation after `inner`, each entry held to ±8. 27 multiplications.
    pub fn multiply(&self, [x, y, z]: &Rotation) -> Rotation {
        let columns = transpose([widen(x), widen(y), widen(z)]);
        let mut product = self.rotation;
        for row in &mut product {
            let outer = widen(row);
            for (entry, column) in row.iter_mut().zip(columns) {
                *entry = I4F12::saturating_from_num(I20F12::from_bits(long_dot(outer, column)));
            }
        }
        product
    }

    /// `CompMatrix`: the matrix of a child with this `rotation`, at `offset` in this one's space.
    /// 36 multiplications.
    #[must_use]
    pub fn compose(&self, rotation: &Rotation, offset: [i16; 3]) -> Self {
        Self {
            rotation: self.multiply(rotation),
            translation: self.transform_point(offset),
        }
    }

    /// The nearest to `matrix`, with its translation multiplied by `units`. Entries are held to ±8.
    pub fn from_sgl(matrix: &sgl::Matrix, units: I16F16) -> (Self, Saturation) {
        let (mut nearest, mut saturation) = (Self::IDENTITY, Saturation::InRange);
        nearest.store(matrix, units, &mut saturation);
        (nearest, saturation)
    }

    /// SGL's rows are the images of the axes, which here are columns.
    #[inline(never)]
    pub(crate) fn store(
        &mut self,
        matrix: &sgl::Matrix,
        units: I16F16,
        saturation: &mut Saturation,
    ) {
        let [x, y, z, origin] = &matrix.rows;
        for (row, ((x, y), z)) in self.rotation.iter_mut().zip(x.iter().zip(y).zip(z)) {
            for (to, from) in row.iter_mut().zip([x, y, z]) {
                let rounded = ((from.to_bits() >> 3) + 1) >> 1;
                *to = I4F12::from_bits(i16::try_from(rounded).unwrap_or_else(|_| {
                    *saturation = Saturation::Saturated;
                    if rounded < 0 { i16::MIN } else { i16::MAX }
                }));
            }
        }
        for (to, from) in self.translation.iter_mut().zip(origin) {
            // Both factors are within ±2¹⁵, so their product fits.
            *to = ((scalar::product(from.to_bits(), units.to_bits()) + (1 << 15)) >> 16) as i32;
        }
    }

    /// Sets the axes of `matrix`, and leaves its translation.
    pub(crate) fn load_axes(&self, matrix: &mut sgl::Matrix) {
        for (axis, column) in matrix.rows.iter_mut().zip(transpose(self.rotation)) {
            *axis = column.map(I16F16::from);
        }
    }

    /// Whether a chain of `levels` rotations can hang from this matrix with no entry clamped and no
    /// sum past 32 bits. Rounding lengthens a row by under 0.3% a level, so from entries within
    /// ±2 it takes more than 256 levels to reach 8.
    pub(crate) fn has_room_for(&self, levels: usize) -> bool {
        let is_small = |entry: &I4F12| entry.to_bits().unsigned_abs() <= 2 << FRACTION_BITS;
        levels <= 256 && self.rotation.as_flattened().iter().all(is_small)
    }

    /// [`rotation_yxz`](Self::rotation_yxz) and [`compose`](Self::compose) in one, for a
    /// `child` at a 16-bit `length` along Z. It gives the same bits in half the time, within a chain that
    /// [has room](Self::has_room_for).
    #[inline(never)]
    pub(crate) fn compose_yxz(&self, angles: &[i16; 3], length: i32, child: &mut Self) {
        // The two hints keep the columns in memory: spilling nine values from eight registers is
        // slower than reading them afresh for each row.
        let columns = columns_yxz(angles);
        hint::black_box(&columns);
        let parent = self.rotation.iter().zip(&self.translation);
        let results = child.rotation.iter_mut().zip(&mut child.translation);
        for ((row, origin), (turned, moved)) in parent.zip(results) {
            let row = widen(row);
            *moved = origin.wrapping_add(row[2].wrapping_mul(length) >> FRACTION_BITS);
            for (turned, column) in turned.iter_mut().zip(&columns) {
                *turned = entry(dot(row, column) >> FRACTION_BITS);
            }
            hint::black_box(());
        }
    }
}

impl Default for Matrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Matrix {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        let rotation = self.rotation.map(|row| row.map(I4F12::to_bits));
        defmt::write!(formatter, "m {} t {}", rotation, self.translation);
    }
}

/// The columns of `RotMatrixYXZ`. Each product is shifted before it is added.
#[inline(always)]
fn columns_yxz(&[x, y, z]: &[i16; 3]) -> [[i32; 3]; 3] {
    let times = |left: i32, right: i32| (left * right) >> FRACTION_BITS;
    let ((sx, cx), (sy, cy), (sz, cz)) = (sin_cos(x), sin_cos(y), sin_cos(z));
    let (sy_sx, cy_sx) = (times(sy, sx), times(cy, sx));
    [
        [
            times(cy, cz) + times(sy_sx, sz),
            times(sz, cx),
            times(cy_sx, sz) - times(sy, cz),
        ],
        [
            times(sy_sx, cz) - times(cy, sz),
            times(cz, cx),
            times(sy, sz) + times(cy_sx, cz),
        ],
        [times(sy, cx), -sx, times(cy, cx)],
    ]
}

#[inline(always)]
fn entry(bits: i32) -> I4F12 {
    I4F12::from_bits(bits as i16)
}

/// A row's bits.
#[inline(always)]
pub(crate) fn widen([x, y, z]: &[I4F12; 3]) -> [i32; 3] {
    [x.to_bits().into(), y.to_bits().into(), z.to_bits().into()]
}

/// The shifted sum of three 16-bit products, which the console adds in more than 32 bits.
#[inline(always)]
fn long_dot([a, b, c]: [i32; 3], [x, y, z]: [i32; 3]) -> i32 {
    // One less than two products always fits, and so does the mean of that and the rest.
    let (pair, rest) = (a * x - 1 + b * y, c * z + 1);
    ((pair & rest) + ((pair ^ rest) >> 1)) >> (FRACTION_BITS - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{array::uniform3, prelude::*};

    proptest! {
        #![proptest_config(ossicle_test_support::seeded(100))]

        #[test]
        fn the_fused_step_is_exact_down_the_longest_chain_that_has_room(
            rows in uniform3(uniform3(prop_oneof![Just(8192), Just(-8192), -8192..8192])),
            links in prop::collection::vec(any::<([i16; 3], i16)>(), 1..4),
        ) {
            let mut parent = Matrix { rotation: rows.map(|row| row.map(entry)), translation: [0; 3] };
            prop_assert!(parent.has_room_for(256));
            for (angles, length) in links.iter().cycle().take(256) {
                let mut child = Matrix::IDENTITY;
                parent.compose_yxz(angles, (*length).into(), &mut child);
                parent = parent.compose(&Matrix::rotation_yxz(*angles).rotation, [0, 0, *length]);
                prop_assert_eq!(child, parent);
            }
        }
    }
}
