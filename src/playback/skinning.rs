//! Carrying a mesh's vertices along with its bones.

use crate::math::sgl::Matrix;
use crate::math::{quaternion, vector};
use crate::skeleton::same_bone_count;
use crate::{Error, Saturation, Skeleton, Transform};
use fixed::types::I16F16;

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
        self.carry(self.rest(), inverses, Matrix::IDENTITY, child_inverse)
    }
}

/// Turns each bone's model-space matrix into the one that moves a vertex from where it was
/// modelled to where the bone now holds it.
///
/// A bone costs at most 36 products, each rounded to nearest.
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
        let [axes @ .., origin] = matrix.rows;
        let origins = [[0; 3], [0; 3], [0; 3], vector::widen(&origin)];
        for ((row, amounts), origin) in matrix.rows.iter_mut().zip(&inverse.rows).zip(origins) {
            *row = vector::narrow(vector::combine(origin, &axes, amounts), &mut saturation);
        }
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
