//! From an animator's pose to matrices and vertices.

use super::{AnimatorIn, Memory};
use crate::embedded::Mesh;
use crate::math::affine::{Placer, Size};
use crate::math::{psx, sgl};
use crate::playback::InverseBind;
use crate::skeleton::same_bone_count;
use crate::{Error, Saturation, pose};
use fixed::types::I16F16;

impl<M: Memory> AnimatorIn<'_, M> {
    /// Each bone's model-space matrix, as [`Skeleton::sgl_matrices`](crate::Skeleton::sgl_matrices)
    /// gives it. They are made once for each pose, by the first call that needs them.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`], if the character has more bones than its type says.
    pub fn sgl_matrices(&mut self) -> Result<(&[sgl::Matrix], Saturation), Error> {
        self.placed()
            .map(|(model, _, saturation)| (model, saturation))
    }

    /// Writes each bone's model-space matrix for the PlayStation, with its translation multiplied
    /// by `units`. Each is the nearest to its [SGL matrix](Self::sgl_matrices).
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`].
    pub fn psx_matrices(
        &mut self,
        units: I16F16,
        matrices: &mut [psx::Matrix],
    ) -> Result<Saturation, Error> {
        let (model, mut saturation) = self.sgl_matrices()?;
        for (to, from) in pose::bones(matrices, model.len())?.iter_mut().zip(model) {
            to.store(from, units, &mut saturation);
        }
        Ok(saturation)
    }

    /// Writes the matrices that move vertices from where they were modelled, for a mesh of your
    /// own. [`skin`](Self::skin) needs none.
    ///
    /// # Errors
    /// [`Error::BoneCountMismatch`] for `inverse_bind`, or [`Error::PoseTooSmall`].
    pub fn skinning_matrices(
        &mut self,
        inverse_bind: &[InverseBind],
        matrices: &mut [sgl::Matrix],
    ) -> Result<Saturation, Error> {
        let (model, size, saturation) = self.placed()?;
        same_bone_count(model.len(), inverse_bind.len())?;
        Ok(saturation
            | skinning(
                model,
                size,
                inverse_bind,
                pose::bones(matrices, model.len())?,
            ))
    }

    /// Writes where each vertex of `mesh` is, in model space.
    ///
    /// # Errors
    /// As [`Mesh::skin`].
    pub fn skin(
        &mut self,
        mesh: &Mesh<'_>,
        vertices: &mut [[I16F16; 3]],
    ) -> Result<Saturation, Error> {
        let (model, saturation) = self.sgl_matrices()?;
        Ok(saturation | mesh.skin(model, vertices)?)
    }

    fn placed(&mut self) -> Result<(&[sgl::Matrix], Size, Saturation), Error> {
        let (mixer, parts) = self.parts()?;
        let (size, saturation) = match mixer.placed {
            Some(placed) => placed,
            None => {
                let mut placer = Placer::new(parts.pose.len());
                mixer
                    .skeleton
                    .place(parts.pose, parts.matrices, &mut placer)?;
                *mixer.placed.insert((placer.size, placer.saturation))
            }
        };
        Ok((parts.matrices, size, saturation))
    }
}

#[inline(never)]
fn skinning(
    model: &[sgl::Matrix],
    size: Size,
    inverse_bind: &[InverseBind],
    products: &mut [sgl::Matrix],
) -> Saturation {
    let mut saturation = Saturation::InRange;
    for ((product, model), inverse) in products.iter_mut().zip(model).zip(inverse_bind) {
        inverse.apply(model, size, product, &mut saturation);
    }
    saturation
}
