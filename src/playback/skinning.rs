//! Carrying a mesh's vertices along with its bones.

use crate::math::affine::{self, BITS, Size};
use crate::math::sgl::Matrix;
use crate::math::{quaternion, vector};
use crate::skeleton::same_bone_count;
use crate::{Error, Saturation, Skeleton, Transform};
use fixed::types::I16F16;

/// An inverse bind matrix in the form that the matrix kernel takes, so that the work of putting it
/// there is done once. `ossicle embed` writes one for each bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct InverseBind {
    /// The axes with 14 fraction bits, and an offset shifted until it has 15 bits in all. If
    /// `shift` is `UNFIT`, the matrix's own bits.
    rows: [[i32; 3]; 4],
    /// What takes a product with the offset back to 16.16.
    shift: u32,
}

const UNFIT: u32 = u32::MAX;

impl InverseBind {
    /// From the raw 16.16 rows of an [`sgl::Matrix`](Matrix), in constants too.
    #[inline]
    pub const fn from_bits(rows @ [x, y, z, origin]: [[i32; 3]; 4]) -> Self {
        /// The row without its low `bits`, and the sum of its magnitudes.
        #[inline(always)]
        const fn shorten([x, y, z]: [i32; 3], bits: u32) -> ([i32; 3], u32) {
            let half = 1 << bits >> 1;
            let [x, y, z] = [
                x.saturating_add(half) >> bits,
                y.saturating_add(half) >> bits,
                z.saturating_add(half) >> bits,
            ];
            (
                [x, y, z],
                x.unsigned_abs()
                    .saturating_add(y.unsigned_abs())
                    .saturating_add(z.unsigned_abs()),
            )
        }
        /// Whether an axis is about as long as one that is not scaled.
        const fn fits(sum: u32) -> bool {
            sum >= 3 << (BITS - 2) && sum < 2 << BITS
        }
        let ((x, a), (y, b), (z, c)) = (
            shorten(x, 16 - BITS),
            shorten(y, 16 - BITS),
            shorten(z, 16 - BITS),
        );
        // The margin is for rounding.
        let (mut size, mut dropped) = (shorten(origin, 0).1, 0);
        while size >= (2 << BITS) - 4 {
            (size, dropped) = (size >> 1, dropped + 1);
        }
        if !(fits(a) && fits(b) && fits(c)) || dropped > 15 {
            return Self { rows, shift: UNFIT };
        }
        Self {
            rows: [x, y, z, shorten(origin, dropped).0],
            shift: 15 - dropped,
        }
    }

    /// Writes `model` times this.
    #[inline(always)]
    pub(crate) fn apply(
        &self,
        model: &Matrix,
        size: Size,
        product: &mut Matrix,
        saturation: &mut Saturation,
    ) {
        if !(self.shift != UNFIT && size.admits(model) && self.multiply(model, product)) {
            self.apply_exactly(model, product, saturation);
        }
    }

    #[inline(never)]
    fn multiply(&self, model: &Matrix, product: &mut Matrix) -> bool {
        let Self {
            rows: [axes @ .., offset],
            shift,
        } = core::hint::black_box(self);
        affine::multiply(
            model,
            product,
            || axes,
            |row| vector::dot(row, offset).wrapping_shr(*shift),
        )
    }

    #[cold]
    #[inline(never)]
    fn apply_exactly(&self, model: &Matrix, product: &mut Matrix, saturation: &mut Saturation) {
        let [axes @ .., origin] = &model.rows;
        // The hint keeps this a loop, which is a fifth of the size.
        for (number, (row, amounts)) in product
            .rows
            .iter_mut()
            .zip(core::hint::black_box(&self.rows[..]))
            .enumerate()
        {
            let (origin, dropped) = match number {
                3 => (vector::widen(origin), 15_u32.wrapping_sub(self.shift)),
                _ => ([0; 3], 16 - BITS),
            };
            let amounts = amounts
                .map(|part| part.wrapping_shl(if self.shift == UNFIT { 0 } else { dropped }));
            *row = vector::narrow(
                vector::combine(origin, axes, &vector::from_bits(amounts)),
                saturation,
            );
        }
    }
}

impl Skeleton<'_> {
    /// Writes, for each bone, the matrix from model space into the bone's own at rest.
    ///
    /// Call it once: a scaled bone costs twelve 64-bit divisions, which round toward zero. Otherwise
    /// it rounds as [`sgl_matrices`](Self::sgl_matrices). A rest scale of zero has no inverse, and
    /// saturates.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] if `inverses` is shorter than the skeleton.
    pub fn inverse_bind_matrices(&self, inverses: &mut [Matrix]) -> Result<Saturation, Error> {
        let mut saturation = Saturation::InRange;
        self.carry(
            self.rest(),
            inverses,
            &Matrix::IDENTITY,
            |parent, rest, child| {
                *child = child_inverse(parent, rest, &mut saturation);
            },
        )?;
        Ok(saturation)
    }
}

/// Turns each bone's model-space matrix into the one that moves a vertex from where it was
/// modelled to where the bone now holds it.
///
/// A bone costs 36 multiplications of 32 bits, or several times that if either matrix is much
/// scaled.
///
/// # Errors
/// [`Error::BoneCountMismatch`] if the lengths differ.
pub fn to_skinning_matrices(
    model: &mut [Matrix],
    inverse_bind: &[Matrix],
) -> Result<Saturation, Error> {
    same_bone_count(model.len(), inverse_bind.len())?;
    let mut saturation = Saturation::InRange;
    for (matrix, inverse) in model.iter_mut().zip(inverse_bind) {
        let inverse = InverseBind::from_bits(bytemuck::must_cast(*inverse));
        inverse.apply(&{ *matrix }, Size::Any, matrix, &mut saturation);
    }
    Ok(saturation)
}

/// Where `matrix` takes `point`, held to 16.16. Nine products, each rounded to nearest.
pub fn transform_point(matrix: &Matrix, point: [I16F16; 3]) -> ([I16F16; 3], Saturation) {
    let [axes @ .., origin] = &matrix.rows;
    let mut saturation = Saturation::InRange;
    let moved = vector::combine(vector::widen(origin), axes, &point);
    (vector::narrow(moved, &mut saturation), saturation)
}

/// Undoes the parent, and then the bone's translation, rotation and scale.
fn child_inverse(parent: &Matrix, rest: &Transform, saturation: &mut Saturation) -> Matrix {
    let axes = quaternion::axes(rest.rotation);
    let mut rows = parent.rows;
    rows[3] = vector::subtract(&rows[3], &rest.translation, saturation);
    for row in &mut rows {
        vector::project(row, &axes, saturation);
        vector::unscale(row, &rest.scale, saturation);
    }
    Matrix { rows }
}
